"""Whether scores are probabilities, and making them so."""
