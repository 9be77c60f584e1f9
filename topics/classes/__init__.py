"""More than two classes at once."""
