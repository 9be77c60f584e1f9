"""One sort, and what is read from it."""
