"""Where mistakes gather."""
