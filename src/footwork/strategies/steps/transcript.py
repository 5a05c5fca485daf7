"""The one transcript that `steps` keeps. Every pass of a run extends it, so the model reads each word once."""

import re
from collections.abc import Sequence
from dataclasses import replace

from footwork.core.model import Message
from footwork.core.state import Call, Step, Turn
from footwork.core.text import clip
from footwork.core.tools import ToolSpec
from footwork.strategies.history import Answer, Entry, observation
from footwork.strategies.notation import call_text, signature
from footwork.strategies.steps.catalogue import summary
from footwork.strategies.steps.excerpts import excerpt, readable, rows_asked_for

MOST_STANDING_TOOLS = 12
"""Up to this many are listed once, in the cached prefix. Of more, each step shows the few that it may use."""
RESULT_TOKENS = 110

_EXAMPLES = (
    (
        "You are a helpful AI assistant. Do each step with one call, or answer it yourself.\n"
        "find_book(title: str)  # Find a book.\n"
        "scale(value: float, factor: float)  # Scale a number.\n"
        "post_card(name: str, words: str)  # Post a card."
    ),
    "Step: Who wrote Salt Roads?",
    'Call: find_book(title="Salt Roads")',
    "Result: Salt Roads, 1998, by Ida Brook, has 310 pages.\nStep: Scale its page count by 4.",
    "Call: scale(value=310, factor=4)",
    "Result: 1240\nStep: Write a line about the sea.",
    "Answer: The grey sea folds its waves along the shore.",
    "Step: Let Tom know by card to return the ladder.",
    'Call: post_card(name="Tom", words="Please return the ladder.")',
    "Result: Posted.\nStep: What do bees make?",
    "Answer: Bees make honey.",
)


def opening(tools: Sequence[ToolSpec], instructions: str) -> tuple[Message, ...]:
    """The standing prefix: worked steps on made-up tools, then the real ones."""
    system, *turns = _EXAMPLES
    messages = [Message("system", f"{instructions}\n\n{system}".strip())]
    messages += [Message("assistant" if at % 2 else "user", text) for at, text in enumerate(turns)]
    if 0 < len(tools) <= MOST_STANDING_TOOLS:
        listing = "\n".join(["New tools:", *map(tool_line, tools)])
        messages += [Message("user", listing), Message("assistant", "Ready.")]
    return tuple(messages)


def tool_line(spec: ToolSpec) -> str:
    return f"{signature(spec)}  # {' '.join([summary(spec), *formats(spec)])}".removesuffix("  # ")


def formats(spec: ToolSpec) -> list[str]:
    """The notes on parameters that show how to write a value. No other note is worth its tokens."""
    notes = [(name, str(one.get("description", ""))) for name, one in spec.properties.items()]
    shows = re.compile(r"""\d|"|(?<!\w)'|[A-Z]{2}|e\.g|such as|format|percent|decimal""")
    return [f"{name}: {note[:120]}" for name, note in notes if shows.search(note)]


def render(entry: Entry, budget: int) -> list[Message]:
    if isinstance(entry, Turn):
        return []
    if isinstance(entry, Answer):
        last = entry.turn.steps[-1] if entry.turn.steps else None
        if last and last.part and (last.conclusion or not entry.turn.reply):
            return []  # It only repeats what the steps show.
        return _said(entry.turn.task, entry.text, budget)
    if entry.conclusion:
        return _said(entry.part or "", entry.conclusion.text, budget)
    messages: list[Message] = []
    for call in entry.calls:
        result = _shown(entry, call, budget)
        arguments = {key: clip(one, 24) if isinstance(one, str) else one for key, one in call.arguments.items()}
        messages += [] if messages else [Message("user", f"Step: {clip(entry.part or 'Go on.', budget)}")]
        messages += [
            Message("assistant", f"Call: {call_text(call.name, arguments)}"),
            Message("user", f"Result: {result}"),
        ]
    return messages


def _shown(step: Step, call: Call, budget: int) -> str:
    result = observation(
        replace(call, result=call.result and rows_asked_for(readable(call.result), step.part or "")), 10**6
    )
    whole = re.search(r"(?i)summar|translat|总结|概括|翻译", step.task)
    return excerpt(result, step.task, budget if whole else min(budget, RESULT_TOKENS))


def _said(step: str, answer: str, budget: int) -> list[Message]:
    return [Message("user", f"Step: {clip(step, budget)}"), Message("assistant", f"Answer: {clip(answer, budget)}")]
