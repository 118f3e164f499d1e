"""The outcome from a history of monthly statuses, and the evidence for its definition."""
