"""From a file to validated predictions: file -> table -> column roles -> Predictions."""
