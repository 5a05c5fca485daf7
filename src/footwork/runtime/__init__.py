"""The life cycle of a run. `records` writes down what users ask for, and `driver` carries it out in `loop`."""
