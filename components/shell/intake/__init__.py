"""From files to a dataset, with the questions on the way."""
