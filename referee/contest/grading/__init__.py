"""Grades, and a page of feedback for each entrant."""
