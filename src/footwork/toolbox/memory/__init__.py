"""Notes that last from one conversation to the next."""
