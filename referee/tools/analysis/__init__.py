"""`referee analyse`: where another bot would have moved otherwise, and what that cost."""
