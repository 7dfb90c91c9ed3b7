"""What a bot is: its manifest, its files, what it is seen to use, and copies of it."""
