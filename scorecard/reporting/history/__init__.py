"""Vintage curves and roll rates: a report of their own, and a section of the model document."""
