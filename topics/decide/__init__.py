"""Which threshold meets the goal, and how far that can be trusted."""
