"""One game, driven a step at a time, and what is kept of it."""
