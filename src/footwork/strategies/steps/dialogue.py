"""The one transcript that `steps` keeps, and the narrow questions that it puts to the model.

Every pass of a run extends the same prompt, so the model reads each word once.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from footwork.core.arguments import Schema
from footwork.core.model import Abilities, Message, Reply, Request
from footwork.core.state import Step, Turn
from footwork.core.strategy import Asking
from footwork.core.text import as_json, clip
from footwork.core.tools import ToolSpec
from footwork.reading import read_value
from footwork.strategies.history import Answer, Entry, observation
from footwork.strategies.notation import call_text, signature
from footwork.strategies.steps import words
from footwork.strategies.steps.catalogue import summary
from footwork.strategies.steps.excerpts import excerpt, readable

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
    # A parameter's note is worth its tokens only where it gives a format.
    notes = [f"{name}: {one.get('description', '')}" for name, one in spec.properties.items()]
    formats = [note[:120] for note in notes if re.search(r"""[\d"']|[A-Z]{2}|e\.g|such as|format""", note)]
    return f"{signature(spec)}  # {' '.join([summary(spec), *formats])}".removesuffix("  # ")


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
        result = shown(entry, observation(replace(call, result=call.result and readable(call.result)), 10**6), budget)
        arguments = {key: clip(one, 24) if isinstance(one, str) else one for key, one in call.arguments.items()}
        messages += [] if messages else [Message("user", f"Step: {clip(entry.part or 'Go on.', budget)}")]
        messages += [
            Message("assistant", f"Call: {call_text(call.name, arguments)}"),
            Message("user", f"Result: {result}"),
        ]
    return messages


def shown(step: Step, result: str, budget: int) -> str:
    whole = re.search(r"(?i)summar|translat|总结|翻译", step.task)
    return excerpt(result, step.task, budget if whole else min(budget, RESULT_TOKENS))


def _said(step: str, answer: str, budget: int) -> list[Message]:
    return [Message("user", f"Step: {clip(step, budget)}"), Message("assistant", f"Answer: {clip(answer, budget)}")]


@dataclass(frozen=True)
class Dialogue:
    abilities: Abilities
    standing: tuple[Message, ...]
    history: tuple[Message, ...]

    def saying(self, text: str) -> "Dialogue":
        """The dialogue with `text` as the user's next words."""
        if self.history and self.history[-1].role == "user":
            return replace(self, history=(*self.history[:-1], Message("user", f"{self.history[-1].text}\n{text}")))
        return replace(self, history=(*self.history, Message("user", text)))

    def write(self, max_tokens: int | None = None, *, line: bool = False) -> Asking[Reply]:
        """An answer in the model's own words."""
        stop = ("\nStep:", "\nCall:", "\nResult:", *("\n",) * line)
        if self.abilities.grammar:
            reply = yield self._request(prefill="Answer:", stop=stop, max_tokens=max_tokens)
        else:
            reply = yield self.saying("Use no tool: answer it yourself.")._request(stop=stop)
        return replace(
            reply, text=re.sub(r"(?is)^(?:<think>.*</think>)?\s*(?:(?:Final )?Answer:)?", "", reply.text).strip()
        )

    def pick(self, lead: str, options: Sequence[str]) -> Asking[str | None]:
        """One of `options`, as the text that follows `lead`. None may be the start of another."""
        left, written = list(dict.fromkeys(options)), ""
        if not self.abilities.grammar and len(left) > 1:
            plain = {option.strip(" (:"): option for option in left}
            schema = {"type": "object", "properties": {"choice": {"enum": list(plain)}}, "required": ["choice"]}
            answer = yield from self.fill_in(f'Choose one of {as_json(list(plain))}, as "choice".', schema)
            return plain.get(str(answer.get("choice")))
        # Token by token, so as to stop as soon as the rest is forced: reading is faster than writing.
        while len(left) > 1:
            rests = " | ".join(json.dumps(option[len(written) :], ensure_ascii=False) for option in left)
            token = (yield self._request(prefill=lead + written, grammar=f"start: {rests}", max_tokens=1)).text
            if not token:  # Half of a character cannot be told apart.
                token = (yield self._request(prefill=lead + written, grammar=f"start: {rests}")).text
            written += token
            left = [option for option in left if token and option.startswith(written)]
        return left[0] if left else None

    def continue_with(self, lead: str, grammar: str, stop: tuple[str, ...] = ()) -> Asking[str | None]:
        """The text after `lead`, or None if it was cut off. Needs a model that takes a grammar."""
        reply = yield self._request(prefill=lead, grammar=grammar, stop=stop, max_tokens=400)
        return None if reply.cut_off else reply.text

    def fill_in(self, order: str, schema: Schema) -> Asking[dict[str, Any]]:
        """A JSON object from any model: empty if it wrote none."""
        asked = self.saying(f"{order} Reply with one JSON object.")
        reply = yield asked._request(schema=schema if self.abilities.schema else None)
        try:
            value = read_value(reply.text[reply.text.index("{") : reply.text.rindex("}") + 1])
        except ValueError:
            return {}
        return value if isinstance(value, dict) and not reply.cut_off else {}

    def _request(self, **options: Any) -> Request:
        return Request("step", self.standing + self.history, len(self.standing), **options)


def found_nothing(result: str) -> bool:
    return bool(words.NOTHING_FOUND.search(result[:120]))
