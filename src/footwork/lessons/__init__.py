"""Lessons: how one is made of a run, where they are kept, and which of them a task is shown."""
