"""The guard: checks on a model's calls and answers, whatever strategy made them. No I/O.

A check is a function from the state and a call, or an answer, to a `Finding` or None. To add one:

1. Write the function. `core.origins.values` gives a call's values, but for defaults and an enum's choices.
   `guard.sources` gives what the user wrote.
2. List it in `guard.checks`: in `EFFECT_CHECKS` if it is only for calls with effects. For a trained model, see
   `guard.precedent` too.
3. Give its code an English and a Chinese sentence in `core.wording`, and a row in `docs/approval.md`.
4. If it hints at why a person would say no, add that reason to `strategies.steps.denials`.

Its finding is now a *doubt*: under `approve="auto"`, a small model's call waits for a person (see `core.approval`). A
large model's calls are not held for it. To send the call back to the model instead, add the code to `WRONG` in
`core.findings`, or to `SUSPECT` to send it back only when nobody would be asked. `guard.notes` then needs its words.
"""

from footwork.guard.review import review

__all__ = ["review"]
