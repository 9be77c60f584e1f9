"""One module for each thing that the `cutline` command does."""
