"""What a game provides, the registry of games, and a folder for each built-in one."""
