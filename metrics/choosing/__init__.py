"""What `goals`, `review` and `stability` are made of."""
