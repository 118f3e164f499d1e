"""New rows: their scores, and whether they look like those that the card was built on."""
