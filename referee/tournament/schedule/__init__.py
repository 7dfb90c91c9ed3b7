"""Which games are played, by whom and in what order. Pure."""
