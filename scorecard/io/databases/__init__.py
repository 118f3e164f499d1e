"""A table or a query of a database, which is only ever read."""
