"""From a model's or a person's text to calls or an answer. Nothing in this package does I/O."""

from footwork.reading.reader import read, read_call
from footwork.reading.result import Problem, Proposal, Reading
from footwork.reading.values import read_value

__all__ = ["Problem", "Proposal", "Reading", "read", "read_call", "read_value"]
