"""What one cell means: a number, a level or a date."""
