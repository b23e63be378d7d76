"""procmine: repeated processes and their worth, from the traces of a person's work."""
