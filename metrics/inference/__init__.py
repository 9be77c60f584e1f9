"""Sampling error for rows that are weighted, or that come in clusters."""
