"""Step 3: each column's role, from the user's choices, the names and the first rows."""
