"""Finds where another bot would have moved differently, and what the bot's own move cost."""
