"""The line that says what is in view, and the pages' forms."""
