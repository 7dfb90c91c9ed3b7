"""A contest: its people, their entries, taking hand-ins, the ladder, the final and grades."""
