"""Small things that many tests use."""

import json
import os
import subprocess
import sysconfig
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


def doubts(run):
    return [doubt.code for call in run.pending for doubt in call.doubts]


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


def with_frameworks(program, *arguments, env=None):
    """Runs `program` where the other agent frameworks are installed, and returns the last line that it prints."""
    python = os.environ.get("FOOTWORK_TEST_FRAMEWORKS")
    require(python, "needs other frameworks; set FOOTWORK_TEST_FRAMEWORKS to what `bash .ci/frameworks` prints")
    quiet = {"OPENAI_AGENTS_DISABLE_TRACING": "1", "OTEL_SDK_DISABLED": "true", "DO_NOT_TRACK": "1"}
    with_footwork = f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})\n{program}"
    command = [python, "-c", with_footwork, *arguments]
    done = subprocess.run(command, env=os.environ | quiet | (env or {}), capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr[-3000:]
    return json.loads(done.stdout.splitlines()[-1])
