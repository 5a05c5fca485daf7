"""The console on a terminal, with editing, history and completion."""

import asyncio
import os
from collections.abc import Callable, Iterator, Sequence
from typing import TextIO

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import has_completions
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.output.vt100 import Vt100_Output

from footwork._support.terminal import inert
from footwork.core.text import well_formed
from footwork.core.tools import ToolSpec
from footwork.models.human.screen import write
from footwork.models.human.syntax import FIRST_PROMPT, NEXT_PROMPT, completions, is_command, starting_with


class Keyboard:
    def __init__(self, stream: TextIO) -> None:
        if os.name == "nt":
            os.system("")  # This turns on escape codes in the old Windows console.
        # The library would draw on standard output, which is the answer's, or on Windows ask it for a console.
        output = Vt100_Output.from_pty(stream, os.environ.get("TERM"), ColorDepth.from_env())
        output.enable_cpr = False  # Not every terminal says where its cursor is, and nothing here needs to know.
        self._lines: PromptSession[str] = PromptSession(
            output=output, complete_while_typing=False, key_bindings=_keys()
        )
        self._replies: PromptSession[str] = PromptSession(
            FIRST_PROMPT, multiline=True, prompt_continuation=NEXT_PROMPT, output=output, complete_while_typing=False
        )

    async def line(self, question: str, choices: Sequence[str] = ()) -> str:
        above, _, self._lines.message = inert(question).rpartition("\n")
        if above:
            write(above)
        self._lines.completer = _Completer(lambda before: starting_with(before, choices))
        return await _read(self._lines)

    async def reply(self, tools: Sequence[ToolSpec], begun: str = "") -> str:
        self._replies.completer = _Completer(lambda before: completions(before, tools))
        self._replies.key_bindings = _reply_keys(tools)
        return begun if is_command(begun, tools) else await _read(self._replies, begun and f"{begun}\n")


async def _read(session: PromptSession[str], begun: str = "") -> str:
    try:
        # The loop is not ours, and seldom on the main thread, so its handlers are left as they are.
        return well_formed(await session.prompt_async(default=begun, handle_sigint=False, set_exception_handler=False))
    except KeyboardInterrupt:
        raise asyncio.CancelledError from None


def _keys() -> KeyBindings:
    keys = KeyBindings()

    @keys.add("tab", filter=~has_completions)
    def complete(event: KeyPressEvent) -> None:
        # The library completes in the background, and gives up if another key comes first.
        buffer = event.current_buffer
        found = list(buffer.completer.get_completions(buffer.document, CompleteEvent()))
        if len(found) == 1:
            buffer.apply_completion(found[0])
        else:
            buffer.start_completion(select_first=True)

    return keys


def _reply_keys(tools: Sequence[ToolSpec]) -> KeyBindings:
    keys = _keys()

    @keys.add("enter")
    def send_or_go_on(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if not buffer.text.strip():
            return
        on_blank_last_line = buffer.document.on_last_line and not buffer.document.current_line.strip()
        if on_blank_last_line or is_command(buffer.text, tools):
            buffer.text = buffer.text.rstrip()
            buffer.validate_and_handle()
        else:
            buffer.insert_text("\n")

    @keys.add("escape", "enter")
    def go_on(event: KeyPressEvent) -> None:
        event.current_buffer.insert_text("\n")

    return keys


class _Completer(Completer):
    def __init__(self, complete: Callable[[str], tuple[str, list[str]]]) -> None:
        self._complete = complete

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        typed, texts = self._complete(document.text_before_cursor)
        return (Completion(text, -len(typed)) for text in texts)
