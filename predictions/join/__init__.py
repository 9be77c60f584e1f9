"""Step 2: one file, files stacked as the parts of a split, or files joined on an id, as one set of columns."""
