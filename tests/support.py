"""Small things that many tests use."""

import json
import os
import time

import pytest

TINY = "local:HuggingFaceTB/SmolLM2-135M-Instruct"
LARGE = "local:HuggingFaceTB/SmolLM3-3B"


def act(name, /, **arguments):
    return f"Action: {name}\nAction Input: {json.dumps(arguments, ensure_ascii=False)}"


def final(text="done"):
    return f"Final Answer: {text}"


def script(folder, *replies, name="script.json"):
    """Writes a script, and returns the model's name."""
    (folder / name).write_text(json.dumps(replies), encoding="utf-8")
    return f"script:{folder / name}"


def prompt(request):
    return "\n".join(message.text for message in request.messages)


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return value


def require(available, reason):
    """Skips for want of an outside program, except in CI, which must have them all."""
    if not available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
