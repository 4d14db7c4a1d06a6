"""What any engine may use."""
