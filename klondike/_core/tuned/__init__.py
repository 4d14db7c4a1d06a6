"""The engine for up to 9 piles, 13 ranks and 4 suits."""
