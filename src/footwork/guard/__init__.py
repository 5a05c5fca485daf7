"""The guard: checks that hold a model's calls and answers against the record, whatever strategy made them. No I/O.

A check is a function from the state and a call, or an answer, to a `Finding` or None. To add one:

1. Write the function, and list it in `guard.checks`.
2. Give its code a sentence in `core.wording`. A call with effects now waits whenever the check finds something.
3. To send the call back instead, add the code to `WRONG` or `SUSPECT` in `core.findings`. The model is then told the
   English sentence, or the one in `guard.notes` if there is one.
"""

from footwork.guard.review import review

__all__ = ["review"]
