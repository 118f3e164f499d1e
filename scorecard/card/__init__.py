"""The frozen card: its inputs, rules, points, scale and reasons, and its JSON form."""
