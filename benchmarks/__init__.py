"""Timings and simulations. Nothing here is imported by the product."""
