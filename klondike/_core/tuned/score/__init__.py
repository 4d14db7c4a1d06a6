"""Most cards home."""
