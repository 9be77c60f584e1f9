"""Typed blocks, and a renderer of them for each medium."""
