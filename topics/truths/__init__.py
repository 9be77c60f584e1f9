"""Files in which only some rows have a truth."""
