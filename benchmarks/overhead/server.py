"""An OpenAI-style chat server on loopback that answers at once, streaming or not."""

import contextlib
import json
import re
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from benchmarks.overhead.task import ANSWER, CALLS, MODEL

USAGE = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}


@contextlib.contextmanager
def serve() -> Iterator[str]:
    """The base URL, for as long as the server runs."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    # One packet, sent at once. Otherwise a delayed acknowledgement would add 40 ms to a step.
    disable_nagle_algorithm = True
    wbufsize = -1

    def do_POST(self) -> None:
        request = self.rfile.read(int(self.headers["Content-Length"]))
        streaming = re.search(rb'"stream": ?true', request)
        step, message = _next_message(request)
        body = (_events if streaming else _whole)(step, message).encode()
        self.send_response_only(200)
        self.send_header("Content-Type", "text/event-stream" if streaming else "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


def _next_message(request: bytes) -> tuple[int, dict[str, Any]]:
    # Only a contestant that sends every result back gets to the end, whichever role it sends them in.
    step = len(set(re.findall(rb"receipt-\d+", request))) + 1
    arguments: dict[str, Any]
    if step <= CALLS:
        name, arguments = "stamp", {"ticket": step, "note": "paid"}
    elif b'"final_answer"' in request:  # smolagents takes its answer through a tool.
        name, arguments = "final_answer", {"answer": ANSWER}
    else:
        return step, {"role": "assistant", "content": ANSWER}
    call = {"id": f"call_{step}", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
    return step, {"role": "assistant", "content": None, "tool_calls": [call]}


def _whole(step: int, message: dict[str, Any]) -> str:
    choice = {"index": 0, "message": message, "finish_reason": _finish_reason(message)}
    return _completion(step, "chat.completion", choices=[choice], usage=USAGE)


def _events(step: int, message: dict[str, Any]) -> str:
    """The message, its end and its usage, each in a chunk of its own, as OpenAI sends them."""
    calls = [call | {"index": 0} for call in message.get("tool_calls", ())]
    delta = message | ({"tool_calls": calls} if calls else {})
    chunks: list[dict[str, Any]] = [
        {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]},
        {"choices": [{"index": 0, "delta": {}, "finish_reason": _finish_reason(message)}]},
        {"choices": [], "usage": USAGE},
    ]
    lines = [_completion(step, "chat.completion.chunk", **chunk) for chunk in chunks]
    return "".join(f"data: {line}\n\n" for line in [*lines, "[DONE]"])


def _finish_reason(message: dict[str, Any]) -> str:
    return "tool_calls" if "tool_calls" in message else "stop"


def _completion(step: int, kind: str, **fields: object) -> str:
    return json.dumps({"id": f"chatcmpl-{step}", "object": kind, "created": 1, "model": MODEL, **fields})
