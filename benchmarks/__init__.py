"""Timings. Nothing here is imported by the product."""
