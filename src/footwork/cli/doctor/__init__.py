"""`footwork doctor`."""
