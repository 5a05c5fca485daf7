"""How likely each of a few continuations is, on a server that lists the likeliest next tokens as text."""

import math
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from footwork.core.errors import ContextOverflow, ModelError, ModelUnavailable
from footwork.core.model import Reply, Request, Usage
from footwork.models.http.failures import RequestRejected

LISTED = 20
"""The most tokens that Ollama and vLLM list."""
UNLIKELY = 0.1
"""A branch with less of a chance is not followed: its options share that chance."""


class Scorer:
    def __init__(self, next_tokens: Callable[[Request], Awaitable[tuple[Mapping[str, float], Usage]]]) -> None:
        """`next_tokens` asks the server for one token, and gives the log-probability of each that it lists."""
        self._next_tokens, self._is_refused = next_tokens, False

    async def weigh(self, request: Request) -> Reply | None:
        """None if the server lists no token that leads to an option. The model must then write its choice."""
        if not request.weigh or self._is_refused:
            return None
        try:
            return await self._weigh(request)
        except (ContextOverflow, ModelUnavailable):
            raise
        except ModelError as error:
            self._is_refused = isinstance(error, RequestRejected)  # It may be set up to list fewer tokens, or none.
            return None

    async def _weigh(self, request: Request) -> Reply | None:
        chances, usage = dict.fromkeys(request.weigh, 0.0), Usage()
        branches = [(1.0, "", list(request.weigh))]
        while branches:
            chance, written, options = branches.pop()
            ways = []
            if len(options) > 1 and chance >= UNLIKELY:
                one_token = replace(request, prefill=request.prefill + written, stop=(), max_tokens=1)
                listed, cost = await self._next_tokens(one_token)
                ways, usage = _ways(listed, written, options), usage + cost
            total = sum(share for share, _, _ in ways)
            branches += [(chance * share / total, text, left) for share, text, left in ways]
            if not ways and written.strip():  # A lone space begins every option, and so speaks for none.
                for option in options:
                    chances[option] += chance / len(options)
        if not (total := sum(chances.values())):
            return None
        scores = (round(math.log(max(chances[option] / total, 1e-9)), 2) for option in request.weigh)
        return Reply(scores=tuple(scores), usage=usage)


def by_token(entries: Iterable[Mapping[str, Any]] | None) -> dict[str, float]:
    """The list that Ollama and llama.cpp send. JSON has null for a chance of nothing."""
    return {one["token"]: one["logprob"] for one in entries or () if one.get("logprob") is not None}


def _ways(listed: Mapping[str, float], written: str, options: list[str]) -> list[tuple[float, str, list[str]]]:
    """For each token that leads to an option: its chance, the text with it, and the options that are left."""
    ways = []
    for token, score in listed.items():
        text = (written + token).lower()
        finished = sorted((option for option in options if text.startswith(option.lower())), key=len)
        left = [option for option in options if option.lower().startswith(text)] or finished[-1:]
        if token and left:
            ways.append((math.exp(max(score, -100)), written + token, left))
    return ways
