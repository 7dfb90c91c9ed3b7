"""A seat for a person: one game in the terminal, against real bot processes."""
