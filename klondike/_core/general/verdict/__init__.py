"""Is there a win, in a game of any shape."""
