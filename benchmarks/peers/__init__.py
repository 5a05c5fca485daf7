"""Other frameworks on the same tasks, engine and weights as Footwork."""
