"""Searches for the values of a bot's arguments with which it plays best."""
