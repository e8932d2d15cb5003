"""A whole team at once."""
