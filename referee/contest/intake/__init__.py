"""Finding the bot in a hand-in, checking it, and entering it."""
