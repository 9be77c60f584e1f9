"""One module for each view: its numbers, its figures and its template."""
