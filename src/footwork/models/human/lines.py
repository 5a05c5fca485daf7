"""Consoles that cannot edit: a pipe, and the user's own input function."""

import asyncio
import contextlib
import inspect
import io
import threading
from collections import deque
from collections.abc import Callable, Sequence
from typing import TextIO

from footwork._support.encoding import decode
from footwork._support.threads import in_thread
from footwork.core.errors import FootworkError, ModelError
from footwork.core.text import well_formed
from footwork.core.tools import ToolSpec
from footwork.models.human.screen import write
from footwork.models.human.syntax import FIRST_PROMPT, NEXT_PROMPT, is_command, is_unfinished


class _Reader:
    """Makes a blocking read cancellable. What an abandoned read brings in later goes to the next one."""

    def __init__(self, read: Callable[[str], str]) -> None:
        self._read = read
        self._reading = threading.Lock()
        self._unclaimed: deque[str] = deque()

    async def next(self, prompt: str) -> str:
        def fill() -> None:
            with self._reading:
                if not self._unclaimed:
                    self._unclaimed.append(self._read(prompt))

        while not self._unclaimed:
            await in_thread(fill)
        return well_formed(self._unclaimed.popleft()).removeprefix("\ufeff").replace("\r\n", "\n").rstrip("\r\n")


class Pipe:
    """A blank line or the end of input ends a reply."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream
        self._reader = _Reader(lambda _: self._read())
        if isinstance(stream, io.TextIOWrapper):
            with contextlib.suppress(ValueError):  # It is closed, or the program has read from it already.
                stream.reconfigure(errors="surrogateescape")

    async def line(self, question: str, choices: Sequence[str] = ()) -> str:
        write(question, end="")
        try:
            line = await self._reader.next(question)
        except BaseException:
            write("")
            raise
        if self._stream and not self._stream.isatty():  # A terminal has echoed it.
            write(line)
        return line

    async def reply(self, tools: Sequence[ToolSpec], begun: str = "") -> str:
        while not begun.strip():
            begun = await self.line(FIRST_PROMPT)
        lines = [begun]
        with contextlib.suppress(EOFError):
            while not is_command(begun, tools) and (line := await self.line(NEXT_PROMPT)).strip():
                lines.append(line)
        return "\n".join(lines)

    def _read(self) -> str:
        try:
            line = self._stream.readline() if self._stream else ""
        except UnicodeError as error:
            raise ModelError(f"Standard input is not text: {error}. Send it as UTF-8.") from error
        except (OSError, ValueError):  # It is closed, or not for reading, as under nohup.
            line = ""
        if not line:
            raise EOFError
        # The stream went by the locale, which says little about a file that is piped in.
        return decode(
            line.encode(getattr(self._stream, "encoding", None) or "utf-8", "surrogateescape"), errors="replace"
        )


class Function:
    """Each call gives a whole reply, or the next line of one that is plainly unfinished."""

    def __init__(self, function: Callable[..., str | None]) -> None:
        self._function = function
        self._reader = _Reader(self._read)

    async def line(self, question: str, choices: Sequence[str] = ()) -> str:
        return await self._reader.next(question)

    async def reply(self, tools: Sequence[ToolSpec], begun: str = "") -> str:
        while not begun.strip():
            begun = await self.line(FIRST_PROMPT)
        text = last = begun
        with contextlib.suppress(EOFError):
            while last.strip() and "\n" not in last and is_unfinished(text, tools):
                last = await self.line(NEXT_PROMPT)
                text += f"\n{last}"
        return text.rstrip()

    def _read(self, prompt: str) -> str:
        try:
            text = self._function(prompt) if _takes_prompt(self._function) else self._function()
        except StopIteration:
            text = None
        except KeyboardInterrupt:
            raise asyncio.CancelledError from None
        except (EOFError, FootworkError):
            raise
        except Exception as error:
            raise ModelError(f"The input function raised {error!r}. Fix it and resume the run.") from error
        if text is None:
            raise EOFError
        if not isinstance(text, str):
            raise ModelError(f"The input function returned a {type(text).__name__}. It must return a string or None.")
        return text


def _takes_prompt(function: Callable[..., object]) -> bool:
    try:
        inspect.signature(function).bind("")
    except TypeError:
        return False
    except ValueError:  # Some built-ins have no signature.
        return function is input
    return True
