"""The record of a search for a fairer card."""
