"""The narrow questions that `steps` puts to a model, each in the best form that the model can take."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from footwork.core.arguments import Schema
from footwork.core.model import Abilities, Message, Reply, Request
from footwork.core.strategy import Asking
from footwork.core.text import as_json, clip
from footwork.reading import read_value

REJECTED = -10.0
"""The log-probability of an option that a model passed over, if it can only choose and not weigh."""


@dataclass(frozen=True)
class Dialogue:
    abilities: Abilities
    standing: tuple[Message, ...]
    history: tuple[Message, ...]
    budget: int
    """Tokens that the next words may take."""

    def saying(self, text: str) -> "Dialogue":
        """The dialogue with `text` as the user's next words."""
        history, text = self.history, clip(text, self.budget)
        if history and history[-1].role == "user":
            history, text = history[:-1], f"{history[-1].text}\n{text}"
        return replace(self, history=(*history, Message("user", text)))

    def write(self, max_tokens: int | None = None, *, line: bool = False) -> Asking[Reply]:
        """An answer in the model's own words."""
        stop = ("\nStep:", "\nCall:", "\nResult:", *(["\n"] if line else []))
        if self.abilities.grammar:
            reply = yield self._request(prefill="Answer:", stop=stop, max_tokens=max_tokens)
        else:
            reply = yield self.saying("Use no tool: answer it yourself.")._request(stop=stop)
        text = re.sub(r"(?is)^(?:<think>.*</think>)?\s*(?:(?:Final )?Answer:)?", "", reply.text)
        return replace(reply, text=text.strip())

    def weigh(self, lead: str, options: Sequence[str]) -> Asking[list[float]]:
        """The log-probability of each option as the text after `lead`. None may be the start of another."""
        if len(options) < 2:
            return [0.0] * len(options)
        if self.abilities.grammar:
            return list((yield self._request(prefill=lead, weigh=tuple(options))).scores)
        plain = [option.removeprefix("Call: ").strip(' (:,)"') for option in options]
        schema = {"type": "object", "properties": {"choice": {"enum": plain}}, "required": ["choice"]}
        answer = yield from self.fill_in(f'Choose one of {as_json(plain)}, as "choice".', schema)
        return [0.0 if option == answer.get("choice") else REJECTED for option in plain]

    def pick(self, lead: str, options: Sequence[str]) -> Asking[int]:
        """The place of the likeliest option."""
        scores = yield from self.weigh(lead, options)
        return scores.index(max(scores))

    def near(self, text: str, others: Sequence[str], purpose: str = "compare") -> Asking[Sequence[float]]:
        """How near each of `others` is to `text` in meaning, or nothing if the model cannot tell."""
        if not self.abilities.compare or not others:
            return ()
        return (yield Request(purpose, (Message("user", text[:400]),), compare=tuple(others))).scores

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
