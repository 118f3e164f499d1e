"""Who is approved: `counts` by group and score, the `figures` that come of them, and the `drivers` of each gap."""
