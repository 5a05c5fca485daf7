"""Run a file of tasks: read its rows, drive a few at a time, and write the results."""
