"""Whether a saved decision still holds on new data."""
