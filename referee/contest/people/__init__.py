"""The one list of a contest's people, and the rosters that change it."""
