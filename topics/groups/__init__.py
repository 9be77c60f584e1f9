"""How the results differ among groups."""
