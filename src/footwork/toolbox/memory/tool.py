"""The memory tool."""

import re
from pathlib import Path

from footwork.core.errors import ToolError
from footwork.core.signatures import Context
from footwork.core.text import shorten
from footwork.core.tools import FOR_THIS_REQUEST, Tool
from footwork.toolbox.memory.notes import Notes

LONGEST_NOTE = 500
"""Characters."""


def memory_tool(folder: str | Path | None = None) -> Tool[..., str]:
    """A tool that keeps facts between conversations, in a text file for each `owner` of a run.

    Without `folder`, the files are in `memory` in Footwork's home.
    """

    def memory(note: str, context: Context) -> str:
        """Remember a fact for later conversations, in the user's own words."""
        note = " ".join(note.split())
        if not 0 < len(note) <= LONGEST_NOTE:
            raise ToolError(f"A note has 1 to {LONGEST_NOTE} characters. Keep only the fact.")
        Notes(context.owner, folder).add(note)
        return "Remembered."

    def may_be_a_strangers(note: str, context: Context) -> bool:
        """Later runs trust a note, so one that a result or a document may have worded needs a yes."""
        return context.has_untrusted_text and not _sentences(note) <= _sentences(context.request)

    def brief(task: str, owner: str) -> str:
        notes = [f"- {shorten(note, LONGEST_NOTE)}" for note in Notes(owner, folder).about(task)]
        return FOR_THIS_REQUEST + "\n".join(["The user said earlier, the latest last:", *notes]) if notes else ""

    return Tool(memory, approval=may_be_a_strangers, additive=True, brief=brief)


def _sentences(text: str) -> set[str]:
    """The sentences of `text`, to be compared whole: a part of one may say the opposite."""
    return {" ".join(one.casefold().split()) for one in re.split(r"[.!;:。！；：\n]", text)} - {""}
