"""Go on with a reply that the model paused, as it does between a provider's own tool calls or after commentary."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from footwork.core.errors import ModelError
from footwork.core.model import Message, Reply, Request

MAX_PAUSES = 10


async def whole_reply(ask: Callable[[Request], Awaitable[Reply]], request: Request, origin: str) -> Reply:
    """Ask until the reply is finished. Under `origin`, its `extra` says if it is "paused", and has its "parts"."""
    reply = await ask(request)
    for _ in range(MAX_PAUSES):
        if not (own := reply.extra.get(origin, {})).get("paused"):
            return reply
        so_far = Message("assistant", reply.text, extra=reply.extra)
        rest = await ask(replace(request, messages=(*request.messages, so_far)))
        more = rest.extra.get(origin, {})
        reply = replace(
            rest,
            text="\n\n".join(filter(None, [reply.text, rest.text])),
            reasoning="\n".join(filter(None, [reply.reasoning, rest.reasoning])),
            usage=reply.usage + rest.usage,
            extra={origin: own | {"paused": False} | more | {"parts": own["parts"] + more.get("parts", [])}},
        )
    raise ModelError(f"The model paused {MAX_PAUSES} times without finishing its reply. Resume the run to ask again.")
