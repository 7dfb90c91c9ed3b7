"""What a bot is: its manifest, its files, its version and a snapshot of them."""
