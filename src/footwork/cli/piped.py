"""Put a task together from the command's words and the text that is piped to it."""

import os
import select
import stat
import sys
import time

from footwork._support.encoding import decode, encoding_of
from footwork.core.errors import SetupError
from footwork.runtime.submission import MAX_TASK
from footwork.views.trace import Trace

PATIENCE = 30
"""Seconds to wait for a pipe's first byte. Schedulers and editors leave open a pipe that they never write to."""
_MOST_BYTES = 4 * MAX_TASK
_HOW = 'Write it in quotes, as in: footwork run "What is 2 ** 100?"'


def whole_task(words: str, trace: Trace, *, stdin: bool | None, person: bool, encoding: str | None) -> tuple[str, str]:
    """The request and its material, which is the piped text. With no `words`, that text is the request.

    `stdin` is whether to read at all, or None to see if anything comes.
    """
    if words == "-":
        words, stdin = "", True
    if person and (stdin or not words.strip()):
        raise SetupError(f"With -m human, standard input holds your replies, so it cannot hold the task. {_HOW}")
    text = ""
    if stdin or (stdin is None and not person and _has_input(trace)):
        trace.status("reading standard input")
        text = _decoded(_read(), encoding, trace).replace("\r\n", "\n").strip("\n")
    if not (parts := [part for part in (words, text) if part.strip()]):
        raise SetupError(f"The task is empty. {_HOW}, or pipe it in.")
    return parts[0], "".join(parts[1:])


def _has_input(trace: Trace) -> bool:
    try:
        mode = os.fstat(0).st_mode if sys.stdin else 0
    except OSError:
        return False
    if not (stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode)):
        return stat.S_ISREG(mode)
    if not _speaks_within(PATIENCE / 10):
        trace.line("note", "waiting for piped text; --no-stdin runs without it")
        if not _speaks_within(PATIENCE * 9 / 10):
            advice = "Add --stdin to wait for it however long it takes, or --no-stdin to run without it."
            raise SetupError(
                f"Standard input is a pipe that sent nothing in {PATIENCE} s, so nothing was run. {advice}"
            )
    return True


def _speaks_within(seconds: float) -> bool:
    """Whether the pipe has data or has ended. Nothing is read, so nothing is taken from a later reader."""
    if sys.platform == "win32":  # There, select takes only sockets.
        import _winapi
        import msvcrt

        for _ in range(int(seconds * 20)):
            try:
                if _winapi.PeekNamedPipe(msvcrt.get_osfhandle(0))[0]:
                    return True
            except OSError:
                return True
            time.sleep(0.05)
        return False
    return bool(select.select([0], [], [], seconds)[0])


def _read() -> bytes:
    data = bytearray()
    try:
        while len(data) <= _MOST_BYTES and (piece := os.read(0, 1 << 16)):
            data += piece
    except OSError as error:
        raise SetupError(f"Cannot read standard input: {error.strerror}. Add --no-stdin to leave it out.") from error
    if len(data) > _MOST_BYTES:
        raise SetupError(
            f"The piped text is over the limit of {MAX_TASK:,} characters. Save it, and name the file in the task."
        )
    return bytes(data)


def _decoded(data: bytes, named: str | None, trace: Trace) -> str:
    encoding = named or encoding_of(data)
    advice = "For a PDF or a Word file, name the file in the task."
    try:
        text = decode(data, encoding)
    except UnicodeError:
        raise SetupError(f"What was piped in is not {encoding} text. Name its --encoding. {advice}") from None
    if "\0" in text or text.startswith("%PDF-"):
        raise SetupError(f"What was piped in is not text. {advice}")
    if not (named or encoding.startswith("utf")):
        trace.line("note", f"the piped text was read as {encoding}; if that is wrong, name its --encoding")
    return text
