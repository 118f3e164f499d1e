"""A points table that was made elsewhere, read into a card."""
