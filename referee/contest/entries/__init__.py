"""Entries and their versions, as they are kept on disk."""
