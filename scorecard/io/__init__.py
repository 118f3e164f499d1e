"""Files in, as tables of cells; files out, whole or not at all."""
