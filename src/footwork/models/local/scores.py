"""How likely the model finds each of a few continuations. It is asked only at the tokens where they part ways."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence

import httpx2

from footwork.core.model import Reply, Usage
from footwork.core.text import JSON_STRING, is_prose
from footwork.models.local.engine import unless_error
from footwork.models.local.slots import Lease

UNLIKELY = math.log(0.1)
"""A branch below this is not followed: its options share its probability."""
_LISTED = 200
_END = -1
_JSON_PART = re.compile(rf"{JSON_STRING}:|(?P<text>{JSON_STRING})|[{{}},\s]")
"""A key, a string, or what only holds an object together."""


async def weigh(lease: Lease, prompt: str, options: Sequence[str]) -> Reply:
    # Each is tokenized with the prompt, as a token may span the join.
    spelt = [[*await tokenize(lease.client, prompt + option), _END] for option in options]
    scores, usage = [0.0] * len(options), Usage()
    branches = [(0.0, list(range(len(options))))]
    while branches:
        likelihood, members = branches.pop()
        columns = enumerate(zip(*(spelt[member] for member in members), strict=False))
        fork = next((at for at, column in columns if len(set(column)) > 1), None)
        if fork is None or likelihood < UNLIKELY:
            for member in members:
                scores[member] = round(likelihood - math.log(len(members)), 2)
            continue
        ways = defaultdict(list)
        for member in members:
            ways[spelt[member][fork]].append(member)
        listed, cost = await _next_tokens(lease, spelt[members[0]][:fork])
        usage += cost
        chances = {token: listed.get(token, min(listed.values()) - 1) for token in ways}
        if _END in ways:  # One option is the start of another, so it gets all that does not go on to the longer.
            going_on = sum(math.exp(chances[token]) for token in ways if token != _END)
            chances[_END] = math.log(max(1 - going_on, 1e-6))
        total = math.log(sum(map(math.exp, chances.values())))
        branches += [(likelihood + chance - total, ways[token]) for token, chance in chances.items()]
    return Reply(scores=tuple(scores), usage=usage)


def least_likely(tokens: Sequence[tuple[str, float]]) -> tuple[float, ...]:
    """The lowest log-probability among `tokens`.

    In JSON only the values count, and of those no sentence, as many others would do as well.
    """
    written = "".join(text for text, _ in tokens)
    parts = _JSON_PART.finditer(written) if written.lstrip().startswith("{") else ()
    free = {at for part in parts if not part["text"] or is_prose(part["text"]) for at in range(*part.span())}
    scores, start = [], 0
    for text, score in tokens:
        if not free.issuperset(range(start, start + len(text))):
            scores.append(round(max(score, -100), 2))
        start += len(text)
    return (min(scores),) if scores else ()


async def tokenize(client: httpx2.AsyncClient, text: str) -> list[int]:
    response = await client.post("/tokenize", json={"content": text, "add_special": True})
    return list(unless_error(response.json())["tokens"])


async def _next_tokens(lease: Lease, tokens: list[int]) -> tuple[dict[int, float], Usage]:
    # The engine lists nothing if it samples half a character, so it is made to sample a whole one.
    asked = {"prompt": tokens, "n_predict": 1, "n_probs": _LISTED, "temperature": 0, "logit_bias": [["a", 1000]]}
    body = await lease.complete(asked)
    counts = body["timings"]
    listed = {one["id"]: max(one["logprob"], -100) for one in body["completion_probabilities"][0]["top_logprobs"]}
    return listed, Usage(counts["cache_n"] + counts["prompt_n"], 1, counts["cache_n"])
