"""The plain game, which never imports the core."""
