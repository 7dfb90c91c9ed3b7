"""Which games are played, by whom and in what order. Nothing here does input or output."""
