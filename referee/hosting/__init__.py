"""Bots as programs: what each is, how it is run, and how it is asked."""
