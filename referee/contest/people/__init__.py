"""Lists of the people in a class."""
