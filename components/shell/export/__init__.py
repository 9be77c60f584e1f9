"""Files to take away, and links."""
