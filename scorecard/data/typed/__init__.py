"""Columns as numbers, levels or dates."""
