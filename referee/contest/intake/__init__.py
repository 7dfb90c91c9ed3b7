"""Finding the bot in a submission, checking it, and entering it."""
