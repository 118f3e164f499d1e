"""A document as a Word file, which a committee can edit and sign."""
