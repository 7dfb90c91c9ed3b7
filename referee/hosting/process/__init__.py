"""Running a bot: building and launching it, its sandbox, its limits and its output."""
