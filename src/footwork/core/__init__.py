"""Events, state, moves and tools. Nothing in this package does I/O or reads a clock."""
