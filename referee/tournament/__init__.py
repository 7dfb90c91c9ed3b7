"""The coordinator: what is missing, who plays it, resuming, duels and verification."""
