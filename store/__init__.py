"""Kept predictions and shared links: SQLite for the records, Parquet for the rows."""
