"""For those who write a bot: starting one, checking it, and replaying a turn to it."""
