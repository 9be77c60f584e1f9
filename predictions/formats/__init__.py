"""From bytes to a FileTable, one module a format."""
