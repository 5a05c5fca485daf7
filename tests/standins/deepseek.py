"""A stand-in for DeepSeek's API on loopback. It enforces the documented rules, and fails on demand."""

import contextlib
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

KEY = "sk-0123456789abcdef0123456789abcdef"
MODELS = ("deepseek-flash", "deepseek-v4-pro", "deepseek-v4-flash")
USAGE = {
    "prompt_tokens": 100,
    "completion_tokens": 20,
    "prompt_cache_hit_tokens": 64,
    "prompt_cache_miss_tokens": 36,
    "completion_tokens_details": {"reasoning_tokens": 7},
}


class Say(NamedTuple):
    """A reply. Each call is a name and its arguments, as an object or as raw text."""

    text: str = ""
    calls: tuple = ()
    finish: str = ""
    drop: bool = False


class Raw(NamedTuple):
    """A response sent as it is."""

    body: object
    status: int = 200
    headers: tuple = ()


class Seen(NamedTuple):
    path: str
    headers: object
    body: dict
    port: int


KEEP_ALIVES = object()


def error(status, message="no", headers=(), **fields):
    return Raw({"error": {"message": message, **fields}}, status, headers)


def events(*chunks):
    return "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks)


def delta(finish=None, **fields):
    return {"choices": [{"index": 0, "delta": fields, "finish_reason": finish}]}


class DeepSeek:
    """Gives `replies` in order. With `strict` off it takes any request, and so stands in for any server or proxy."""

    def __init__(self, strict=True):
        self.strict, self.replies, self.seen, self.refused = strict, [], [], []
        self.reasonings, self.pages = set(), {}
        self.closed = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), type("Handler", (_Handler,), {"api": self}))
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def bodies(self):
        return [request.body for request in self.seen]

    def close(self):
        self.closed.set()
        self._server.shutdown()
        self._server.server_close()

    def broken_rule(self, body):
        names = [tool["function"]["name"] for tool in body.get("tools", ())]
        if body["model"] not in MODELS:
            return f"The supported API model names are {', '.join(MODELS)}"
        if "stream_options" in body and not body.get("stream"):
            return "stream_options should be set along with stream = true"
        if len(set(names)) < len(names) or not all(re.fullmatch(r"[A-Za-z0-9_-]{1,128}", name) for name in names):
            return "Tool names must be unique and match the pattern"
        if body.get("response_format", {}).get("type", "text") not in ("text", "json_object"):
            return "This response_format type is unavailable now"
        if len(body.get("stop", ())) > 16 or "max_completion_tokens" in body:
            return "Invalid parameters"
        if _thinks(body) and "tool_choice" in body:
            return "Thinking mode does not support this tool_choice"
        return self._broken_history(body["messages"], owes_reasoning=bool(names) and _thinks(body))

    def _broken_history(self, messages, owes_reasoning):
        unanswered = []
        for message in [*messages, {"role": "user", "content": ""}]:
            if message["role"] not in ("system", "user", "assistant", "tool") or message["content"] is None:
                return "Invalid role or content"
            if message["role"] == "tool":
                if message["tool_call_id"] not in unanswered:
                    return "Messages with role 'tool' must be a response to a preceding message with 'tool_calls'"
                unanswered.remove(message["tool_call_id"])
                continue
            if unanswered:
                return "An assistant message with 'tool_calls' must be followed by tool messages"
            unanswered = [call["id"] for call in message.get("tool_calls", ())]
            given_back = message.get("reasoning_content") in self.reasonings
            if message["role"] == "assistant" and owes_reasoning and not given_back:
                return "The `reasoning_content` in the thinking mode must be passed back to the API."
        return None


def _thinks(body):
    return body.get("thinking", {}).get("type") != "disabled" and body.get("reasoning_effort") != "none"


class _Handler(BaseHTTPRequestHandler):
    api: DeepSeek
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.api.seen.append(Seen(self.path, self.headers, body, self.client_address[1]))
        reply = (self.api.strict and self._refusal(body)) or self.api.replies.pop(0)
        with contextlib.suppress(ConnectionError):
            if isinstance(reply, Raw):
                self._start(reply.status, "application/octet-stream", reply.headers)
                self._write(reply.body if isinstance(reply.body, str) else json.dumps(reply.body), "")
                return
            self._start(200, "text/event-stream")
            while reply is KEEP_ALIVES and not self.api.closed.wait(0.02):
                self._write(": keep-alive\n\n")
            if isinstance(reply, Say):
                self._say(reply, body)

    def do_GET(self):
        self._start(200 if self.path in self.api.pages else 404, "application/json")
        self._write(json.dumps(self.api.pages.get(self.path, {"error": "no such page"})), "")

    def _refusal(self, body):
        if (given := self.headers["Authorization"]) != f"Bearer {KEY}":
            return error(401, f"Authentication Fails, Your api key: {given} is invalid")
        if self.path.removeprefix("/v1") != "/chat/completions":
            return error(404)
        if rule := self.api.broken_rule(body):
            self.api.refused.append(rule)
            return error(400, rule, type="invalid_request_error")
        return None

    def _say(self, say, body):
        number, chunks = len(self.api.seen), [delta(role="assistant", content=None)]
        if _thinks(body):
            self.api.reasonings.add(f"Thought number {number}.")
            chunks += [delta(reasoning_content="Thought number "), delta(reasoning_content=f"{number}.")]
        chunks += [delta(content=piece, reasoning_content=None) for piece in re.findall(r"(?s).{1,4}", say.text)]
        for index, (name, arguments) in enumerate(say.calls):
            opening = {"id": f"call_{number}_{index}", "type": "function", "function": {"name": name, "arguments": ""}}
            pieces = re.findall(r".{1,5}", arguments if isinstance(arguments, str) else json.dumps(arguments))
            for piece in [opening, *({"function": {"arguments": piece}} for piece in pieces)]:
                chunks.append(delta(tool_calls=[{"index": index, **piece}]))
        self._write(": keep-alive\n\n", *map(events, chunks))
        if say.drop:
            self.close_connection = True
            return
        last = delta(say.finish or ("tool_calls" if say.calls else "stop"), content="") | {"usage": USAGE}
        self._write(events(last), "data: [DONE]\n\n", "")

    def _start(self, status, kind, headers=()):
        self.send_response(status)
        for name, value in (("Content-Type", kind), ("Transfer-Encoding", "chunked"), *headers):
            self.send_header(name, value)
        self.end_headers()

    def _write(self, *pieces):
        for piece in map(str.encode, pieces):
            self.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece))

    def log_message(self, *_):
        pass
