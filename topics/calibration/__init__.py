"""Whether the scores can be read as chances."""
