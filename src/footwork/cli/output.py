"""Keep standard output for the answer. Whatever a tool prints, at any level, goes to the trace."""

import contextlib
import faulthandler
import io
import json
import os
import re
import sys
import threading
import warnings
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any, BinaryIO, TextIO, cast

from footwork._support.encoding import decode
from footwork._support.terminal import encodable, inert
from footwork.core.errors import SetupError
from footwork.core.turn import Call
from footwork.run import Run
from footwork.views.trace import Trace

MISTAKE, INTERRUPTED = 2, 130
"""Exit statuses, beside 0 for a run that is done and 1 for any other."""


class Output:
    def __init__(self, stdout: TextIO, trace: Trace) -> None:
        self._stdout, self.trace = stdout, trace

    def text(self, text: str) -> None:
        self.trace.status()
        try:
            self._stdout.write(encodable(inert(text), self._stdout) + "\n")
            self._stdout.flush()
        except BrokenPipeError:
            raise  # The reader has what it wanted, and the command ends quietly.
        except OSError as error:
            advice = "Free some space, or send it elsewhere. `footwork runs` lists what is on record."
            raise SetupError(f"Cannot write standard output: {error.strerror}. {advice}") from error

    def json(self, value: Any) -> None:
        # Readable Chinese where the stream is UTF-8, and escapes wherever it is not.
        self.text(_inert_json(json.dumps(value, ensure_ascii=self._stdout.encoding.lower().replace("-", "") != "utf8")))

    def file(self, text: str, *, is_json: bool) -> None:
        """A file's content, which is UTF-8 whatever the locale once it is redirected."""
        if isinstance(self._stdout, io.TextIOWrapper) and not self._stdout.isatty():
            self._stdout.reconfigure(encoding="utf-8", newline="\n")
        self.text((_inert_json(text) if is_json else text).removesuffix("\n"))

    def result(self, run: Run, as_json: bool) -> None:
        if as_json:
            self.json(describe(run))
        elif run.answer is not None:
            self.text(run.answer)


def _inert_json(text: str) -> str:
    """The same JSON, with escapes for the control characters that JSON allows as they are."""
    return re.sub("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]", lambda found: f"\\u{ord(found[0]):04x}", text)


def describe(run: Run) -> dict[str, Any]:
    fields = ("id", "step", "name", "arguments", "status", "result", "why", "child", "problem")
    ended = run.state.turn.ended

    def described(call: Call) -> dict[str, Any]:
        doubts = [asdict(doubt) | {"text": str(doubt)} for doubt in call.doubts]
        return {field: getattr(call, field) for field in fields} | {"doubts": doubts}

    return {
        "id": run.id,
        "task": run.task,
        "status": run.status,
        "outcome": run.outcome,
        "dry_run": run.state.setup.dry_run,
        "answer": run.answer,
        "output": json.loads(ended.output) if ended and ended.output else None,
        "reason": run.reason,
        "calls": [described(call) for call in run.calls],
        "effects": [described(call) for call in run.effects],
        "notes": [asdict(note) | {"text": str(note)} for note in run.notes],
        "pending": [described(call) | {"origins": list(map(asdict, call.origins))} for call in run.pending],
        "usage": asdict(run.usage),
        "cost": run.cost,
        "usage_by_model": {model: asdict(used) for model, used in run.usage_by_model.items()},
        "escalations": [{"step": step, "reason": reason} for step, reason in run.escalations.items()],
        "seconds": round(run.seconds, 3),
    }


@contextlib.contextmanager
def output(*, as_json: bool = False) -> Iterator[Output]:
    """From here on, only the `Output` can write to standard output, and only `error_stream` to standard error."""
    original = sys.stderr
    stdout, stderr = _duplicate(sys.stdout), _duplicate(original)
    # A process that dies in C code takes the relay with it, and must not die without a word.
    faulthandler.enable(stderr, all_threads=False)
    # On one terminal, the answer need not be shown twice.
    trace = Trace(stderr, answers=as_json or not (stdout.isatty() and stderr.isatty()), ticks=True)
    reading, writing = os.pipe()
    os.dup2(writing, 1)
    os.dup2(writing, 2)
    os.close(writing)
    relay = threading.Thread(target=_relay, args=(reading, trace), daemon=True)
    relay.start()
    printed = io.TextIOWrapper(cast(BinaryIO, _Lines(trace)), encoding="utf-8", errors="replace", write_through=True)
    printed.uncaught = stderr  # type: ignore[attr-defined]
    sys.stdout = sys.stderr = printed
    warnings.showwarning = lambda message, *_, **__: trace.line("warning", str(message))
    try:
        yield Output(stdout, trace)
    finally:
        printed.flush()
        # Standard output stays closed to tools, as one may still be running, or print as the process exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        os.dup2(stderr.fileno(), 2)
        relay.join(0.1)
        sys.stderr = original
        trace.doing()
        trace.status()


def _duplicate(stream: TextIO) -> TextIO:
    """A stream to the same place, which still leads there once the original's descriptor is redirected."""
    stream.flush()
    return os.fdopen(os.dup(stream.fileno()), "w", encoding=stream.encoding, errors=stream.errors)


def _relay(descriptor: int, trace: Trace) -> None:
    """Pass on what child processes and C code write."""
    lines = _Lines(trace)
    while data := os.read(descriptor, 65536):
        lines.write(data)
    lines.close()


class _Lines(io.RawIOBase):
    def __init__(self, trace: Trace) -> None:
        self._trace, self._rest = trace, bytearray()

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def write(self, data: Any) -> int:
        *lines, rest = bytes(data).split(b"\n")
        for line in lines:
            self._add(line)
            self._trace.line("print", decode(bytes(self._rest), errors="replace").rstrip("\r"))
            self._rest.clear()
        self._add(rest)
        return len(data)

    def _add(self, data: bytes) -> None:
        """A progress bar draws its line again after each \\r, and only the last drawing is kept."""
        start = max(len(self._rest) - 1, 0)
        self._rest += data
        redrawn = bytes(self._rest[start:]).rstrip(b"\r").rfind(b"\r")
        if redrawn >= 0:
            del self._rest[: start + redrawn + 1]

    def flush(self) -> None:
        if self._rest:
            self.write(b"\n")
