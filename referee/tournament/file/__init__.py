"""The tournament file: its keys, reading it, and the tournament that it describes."""
