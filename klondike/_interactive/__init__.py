"""What a person's game needs."""
