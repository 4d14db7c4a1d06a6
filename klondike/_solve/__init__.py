"""Into the core and back."""
