"""Play with unseen cards."""
