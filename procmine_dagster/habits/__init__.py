"""What a person keeps asking an AI or typing into a shell, and the cheapest fix for it."""
