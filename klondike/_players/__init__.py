"""Advice: the players and hints."""

from klondike._players.builtin import FairPlayer, TreePlayer

__all__ = ["FairPlayer", "TreePlayer"]  # Pickles of release 0.1.0 look for them here.
