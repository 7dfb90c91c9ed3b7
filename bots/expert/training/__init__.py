"""How the expert learns. None of it is needed to play."""
