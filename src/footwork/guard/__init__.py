"""The guard: checks on a model's calls and answers, whatever strategy made them. No I/O.

A check is a function from the state and a call, or an answer, to a `Finding` or None. To add one:

1. Write the function. `core.origins.values` gives a call's values, and `guard.sources` what the user wrote.
2. List it in `guard.checks`: in `EFFECT_CHECKS` if it is only for calls with effects.
3. Give its code an English and a Chinese sentence in `core.wording`.

Its finding is now a *doubt*: under `approve="auto"`, a small model's call waits for a person (see `core.approval`). To
send the call back to the model instead, add the code to `WRONG` or `SUSPECT` in `core.findings`.
"""

from footwork.guard.review import review

__all__ = ["review"]
