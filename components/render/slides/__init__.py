"""Blocks as a PowerPoint deck. These modules import python-pptx, so they are imported only when a deck is made."""
