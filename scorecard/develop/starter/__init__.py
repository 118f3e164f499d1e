"""Guesses about a file, written down as a first config."""
