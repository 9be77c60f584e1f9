"""The policy as Python and SQL that flag exactly the rows counted: its criteria, and a writer for each language."""
