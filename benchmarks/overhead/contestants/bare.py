"""No framework: the floor that the server and the connection set."""

import json
from collections.abc import Callable
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlsplit

from benchmarks.overhead.task import MODEL, PROMPT, STEPS, stamp

PARAMETERS = {"type": "object", "properties": {"ticket": {"type": "integer"}, "note": {"type": "string"}}}
TOOLS = [{"type": "function", "function": {"name": "stamp", "description": stamp.__doc__, "parameters": PARAMETERS}}]


def prepare(url: str) -> Callable[[], object]:
    address = urlsplit(url)
    connection = HTTPConnection(address.netloc)

    def run() -> object:
        messages: list[dict[str, Any]] = [{"role": "user", "content": PROMPT}]
        for _ in range(STEPS):
            body = json.dumps({"model": MODEL, "messages": messages, "tools": TOOLS}).encode()
            connection.request("POST", f"{address.path}/chat/completions", body, {"Content-Type": "application/json"})
            messages.append(message := json.load(connection.getresponse())["choices"][0]["message"])
            for call in message.get("tool_calls", ()):
                result = stamp(**json.loads(call["function"]["arguments"]))
                messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
        return messages[-1]["content"]

    return run
