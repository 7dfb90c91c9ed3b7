"""For those who run a contest: taking strangers' bots in."""
