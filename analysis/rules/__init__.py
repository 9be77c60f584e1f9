"""The policy as Python and SQL that flag exactly the rows counted: one plan, and a writer for each language."""
