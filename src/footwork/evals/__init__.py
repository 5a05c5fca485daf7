"""Run a file of tasks, and judge each by its outcome."""
