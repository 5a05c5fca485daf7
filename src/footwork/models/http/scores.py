"""How likely each of a few continuations is, on a server that lists the likeliest next tokens as text."""

import math
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace

from footwork.core.model import Reply, Request, Usage

LISTED = 20
"""The most tokens that Ollama and vLLM list."""
UNLIKELY = 0.1
"""A branch with less of a chance is not followed: its options share that chance."""
NextTokens = Callable[[Request], Awaitable[tuple[Mapping[str, float], Usage]]]
"""Gives the log-probability of each listed token."""


async def weigh(request: Request, next_tokens: NextTokens) -> Reply | None:
    """None if the server lists no tokens, or none that lead to an option."""
    chances, usage = dict.fromkeys(request.weigh, 1e-9), Usage()
    branches = [(1.0, "", list(request.weigh))]
    while branches:
        chance, written, options = branches.pop()
        ways = []
        if len(options) > 1 and chance >= UNLIKELY:
            listed, cost = await next_tokens(replace(request, prefill=request.prefill + written, stop=(), max_tokens=1))
            usage += cost
            for token, score in listed.items():
                text = written + token
                # A lone space begins every option, and so says nothing for any.
                if token and text.strip() and (left := _still_possible(options, text)):
                    ways.append((math.exp(max(score, -100)), text, left))
        if not ways and not written:
            return None
        total = sum(share for share, _, _ in ways)
        branches += [(chance * share / total, text, left) for share, text, left in ways]
        for option in () if ways else options:
            chances[option] += chance / len(options)
    return Reply(scores=tuple(round(math.log(chances[option]), 2) for option in request.weigh), usage=usage)


def _still_possible(options: list[str], text: str) -> list[str]:
    """The options that begin with `text`, or else the longest that it has already written out."""
    whole = sorted((option for option in options if text.startswith(option)), key=len)
    return [option for option in options if option.startswith(text)] or whole[-1:]
