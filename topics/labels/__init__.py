"""Many labels at once."""
