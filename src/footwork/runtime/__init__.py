"""The life cycle of a run. `records` writes down what is wished for, and `driver` carries it out in `loop`."""
