"""The points at which a program can change or refuse what a run is about to do."""

from typing import Any

from footwork.core.model import Request
from footwork.core.signatures import Context
from footwork.core.turn import Call


class Hooks:
    """Your own checks on a run. Subclass this, and override any method with `def` or `async def`.

    Each returns None to leave things as they are, returns a replacement, or raises `Refused`.
    """

    def before_request(self, request: Request, context: Context) -> Any:
        """Return another `Request` to send. A refusal fails the run."""

    def before_call(self, call: Call, context: Context) -> Any:
        """Return other arguments, as a dict. It comes before approval. The model is told of a refusal."""

    def after_call(self, call: Call, context: Context) -> Any:
        """Return a result to record in place of `call.result`. A refusal withholds it, though the call was made."""

    def before_answer(self, answer: str, context: Context) -> Any:
        """Return another answer. After a refusal, the model is told why and tries again."""
