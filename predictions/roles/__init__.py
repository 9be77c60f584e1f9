"""Recognise each column's role, from the conventions and the first rows."""
