"""A contest: its people, their entries, taking submissions, the ladder, the final and grades."""
