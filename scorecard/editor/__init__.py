"""`scorecard edit`: a config's card in a browser, and the same editor for a notebook."""
