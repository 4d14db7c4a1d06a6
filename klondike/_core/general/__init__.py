"""The engine for every shape."""
