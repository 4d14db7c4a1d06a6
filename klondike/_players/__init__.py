"""Advice: the players and hints."""
