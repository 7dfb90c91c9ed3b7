"""Tournaments for card-playing bots."""

__version__ = "1.0.0"
