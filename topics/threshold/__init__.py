"""What the threshold does: the slider, the matrix, the curves and the pins."""
