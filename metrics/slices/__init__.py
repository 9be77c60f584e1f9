"""Where a model does worse: groups, weak spots and classes."""
