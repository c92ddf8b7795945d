"""What a field message is for, read from its words alone."""
