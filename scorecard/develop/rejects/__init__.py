"""Reject inference: outcomes for refused applicants, so that the card fits all who apply."""
