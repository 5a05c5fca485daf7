"""A sandbox for the code that a model writes."""
