"""The Yukon trick game, at many tables at once."""
