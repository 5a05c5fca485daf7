"""The guard: checks that hold a model's calls and answers against the record, whatever strategy made them. No I/O.

A check is a function from the state and a call, or an answer, to a `Finding` or None. To add one, write the function,
list it in `checks`, and give its code a sentence in `core.wording`.
"""

from footwork.guard.review import review

__all__ = ["review"]
