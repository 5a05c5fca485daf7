"""A run as the text that a trained model reads and writes. Training and running both call `transcript`."""

from collections.abc import Sequence
from dataclasses import dataclass

from footwork.core.lesson import Lesson, LessonCall
from footwork.core.model import Training
from footwork.core.notation import describe
from footwork.core.text import as_json
from footwork.core.tools import ToolSpec
from footwork.strategies.results import excerpt, readable
from footwork.strategies.writer import ENDINGS, labelled

LONGEST_RESULT = 700
"""In tokens. Of a longer result, the model sees only the rows that have most in common with the request."""


@dataclass(frozen=True)
class Part:
    """A piece of a transcript."""

    text: str
    written: bool = False
    """The model writes it, and does not just read it."""


def tool_lines(tools: Sequence[ToolSpec]) -> dict[str, str]:
    """Each tool's description for a trained model, by name. If it changes, the training no longer applies."""
    return {spec.name: f"{'Look-up' if spec.read_only else 'Action'} {describe(spec)}" for spec in tools}


def heading(training: Training) -> str:
    """The standing prompt."""
    instructions = f"# Instructions\n{training.instructions}\n" if training.instructions else ""
    tools = "".join(f"{training.tools[name]}\n" for name in sorted(training.tools))
    return f"# Tools\n{tools}{instructions}# Work\n"


def transcript(turns: Sequence[Lesson]) -> list[Part]:
    """A conversation, as it follows the heading. A turn with no answer is the one in progress."""
    parts = [Part(f"Today is {turns[-1].today}.\n")]
    for turn in turns:
        parts.append(Part(labelled("Request", turn.task)))
        for call in turn.calls:
            parts.append(Part(f"Call: {call.name} {as_json(call.arguments)}\n", written=True))
            parts.append(Part(labelled("Result", result_shown(call, turn.task))))
        if turn.answer:
            ending = next(word for word, outcome in ENDINGS.items() if outcome == turn.outcome)
            parts.append(Part(labelled(ending, turn.answer) + "End\n", written=True))
    return parts


def result_shown(call: LessonCall, task: str) -> str:
    """A result as the model reads it."""
    text = readable(call.result, table_from=2)
    return excerpt(text, f"{task[:1000]} {as_json(call.arguments)[:200]}", LONGEST_RESULT)
