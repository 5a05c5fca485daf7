"""The baseline: one request a case, answered by llama.cpp's native tool calls."""

import json
from typing import Any

from benchmarks.bfcl.cases import Case
from benchmarks.peers.server import Server

MAX_TOKENS = 256


def attempt(server: Server, case: Case) -> dict[str, Any]:
    """The calls that the model made. As in BFCL, a reply that cannot be parsed counts as no call."""
    response = server.chat(
        messages=[{"role": "user", "content": case.prompt}],
        tools=[{"type": "function", "function": tool} for tool in case.tools],
        parallel_tool_calls=True,
        max_tokens=MAX_TOKENS,
    )
    body = response.json()
    if response.is_error:
        message = body["error"]["message"]
        if "does not match the expected" in message or "Failed to parse" in message:
            return {"calls": [], "unparsed": True, "text": message}
        # Any other error is the setup's fault, and must not be scored as the model's.
        raise SystemExit(f"llama.cpp refused {case.id}: {message}")

    [choice], timings = body["choices"], body["timings"]
    functions = [call["function"] for call in choice["message"].get("tool_calls") or []]
    facts = {
        "text": choice["message"]["content"],
        "cut_off": choice["finish_reason"] == "length",
        "tokens": {"read": timings["prompt_n"], "written": timings["predicted_n"]},
    }
    try:
        return {"calls": [(function["name"], json.loads(function["arguments"])) for function in functions], **facts}
    except json.JSONDecodeError:
        return {"calls": [], "unparsed": True, **facts}
