"""Games from outside: the interface that their authors fill in, and what makes it into `Rules`."""
