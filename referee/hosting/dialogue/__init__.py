"""Asking a bot: its session, its clock, retries after a fault, and the link beneath them."""
