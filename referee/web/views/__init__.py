"""Thin views. Who may call each is settled in urls.py."""
