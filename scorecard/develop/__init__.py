"""The development of a card, and the record of it."""
