"""Step 5: all second-guessing. A reading that is in doubt becomes a question, and a guess becomes a note."""
