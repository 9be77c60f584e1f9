"""The policy as Python and SQL that flag exactly the rows counted: one set of criteria, and a writer for each language."""
