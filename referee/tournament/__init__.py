"""Tournaments: their file, field and schedule, resuming them, duels and verification."""
