"""The public functions, from their files in to their files out."""
