"""From bytes to a Table, one module a format."""
