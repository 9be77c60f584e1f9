"""Which model is better."""
