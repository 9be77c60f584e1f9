"""Step 4: the columns that have a role, as classes, scores and the rest of Predictions."""
