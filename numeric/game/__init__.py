"""The neural reference game."""
