"""Have the model continue a record, by the best means that it supports: a grammar, raw text, a schema or chat.

A *record* here is the text of a prompt: a request, and the lines that follow it, such as "Call:" and "Result:".
"""

import math
import re
from collections.abc import Sequence
from copy import copy
from dataclasses import replace

from footwork.core.arguments import Schema
from footwork.core.events import Outcome
from footwork.core.model import Abilities, Message, Reply, Request
from footwork.core.notation import json_rule
from footwork.core.strategy import Asking
from footwork.core.text import tokens
from footwork.core.tools import ToolSpec
from footwork.reading import Problem, Proposal, read_call
from footwork.strategies.decisions import CUT_OFF
from footwork.strategies.typed import closed

ENDINGS: dict[str, Outcome] = {"Answer": "completed", "Ask": "asked", "Decline": "gave_up"}
LONGEST_ANSWER = 400
"""Tokens, or about a minute on a CPU. A small model that goes on for longer is mostly repeating itself."""
RECORD_ENDS = ("\nRequest:", "\nEarlier request:", "\n# Tools", "\nCall:", "\nToday is", "\nResult:", "\nThought:")
CONTINUE = "The last record above is unfinished. Write only what comes next in its last line"


class Writer:
    """Asks the model for one piece of a record at a time. A `lead` is the start of the line, prefilled for speed."""

    def __init__(
        self,
        abilities: Abilities,
        standing: Sequence[Message],
        record: Sequence[str],
        *,
        aside: bool = False,
        adapted: bool = False,
    ) -> None:
        self._abilities, self._standing = abilities, tuple(standing)
        self._blank = Request("", (), aside=aside, adapted=adapted)
        self._record = tuple(Message("user", part) for part in record if part)
        self._draft = ""
        self.was_scored = False
        """Whether the last `score` got the model's probabilities, and not only its choice."""

    def add(self, line: str) -> None:
        """Let later passes see `line`. It is forgotten once the step is decided."""
        self._draft += f"{line}\n"

    def with_context(self, text: str) -> "Writer":
        """A copy of this writer that also sees `text`."""
        other = copy(self)
        other.add(text)
        return other

    def without_history(self) -> "Writer":
        """A writer that sees only the standing prompt."""
        return Writer(self._abilities, self._standing, ())

    def score(self, purpose: str, lead: str, options: Sequence[str]) -> Asking[dict[str, float]]:
        """The probability of each option. If the server reports none, the model's choice gets 1 and the others 0."""
        if len(options) == 1:
            return {options[0]: 1.0}
        spelt = tuple(f" {option}" if lead else option for option in options)
        request, reply = self._request(purpose, lead, f", which is one of: {', '.join(options)}"), Reply()
        if self._abilities.grammar:
            reply = yield replace(self._request(purpose, lead), weigh=spelt)
        elif self._abilities.raw or not self._abilities.schema:
            written = replace(request, stop=("\n", ":", ";", "{"), max_tokens=24)
            reply = yield replace(written, weigh=spelt if self._abilities.raw else ())
        self.was_scored = bool(reply.scores)
        if reply.scores:
            return {option: math.exp(score) for option, score in zip(options, reply.scores, strict=True)}
        chosen = starts_with(reply.text, options)
        if chosen is None and self._abilities.schema:
            schema = {"type": "object", "properties": {"next": {"enum": list(options)}}, "required": ["next"]}
            reply = yield replace(request, schema=closed(schema), max_tokens=48)
            chosen = starts_with(reply.text.partition(":")[2], options)
        return {option: float(option == (chosen or options[0])) for option in options}

    def choose(self, purpose: str, lead: str, options: Sequence[str]) -> Asking[str]:
        chances = yield from self.score(purpose, lead, options)
        return max(chances, key=chances.__getitem__)

    def line(self, purpose: str, lead: str, max_tokens: int) -> Asking[str]:
        """Have the model write the rest of the line."""
        return (yield from self.scored_line(purpose, lead, None, max_tokens)).text

    def scored_line(self, purpose: str, lead: str, grammar: str | None, max_tokens: int) -> Asking[Reply]:
        """Like `line`, but constrained by `grammar` and with a confidence score, if the model supports that."""
        request = replace(self._request(purpose, lead), max_tokens=max_tokens)
        is_held = grammar and self._abilities.grammar
        reply = yield replace(request, grammar=grammar) if is_held else replace(request, stop=("\n",))
        return replace(reply, text=_without(lead, reply.text.strip().partition("\n")[0]))

    def answer(self, lead: str, endings: Sequence[str], task: str) -> Asking[Reply]:
        """Have the model write the rest of the record. It is stopped before a second of the `endings`."""
        stop = (*RECORD_ENDS, *(f"\n{one}" for one in endings))
        limit = LONGEST_ANSWER + min(tokens(task), 4 * LONGEST_ANSWER)  # A translation is as long as its original.
        reply = yield replace(self._request("answer", lead), stop=stop, max_tokens=limit)
        if self._abilities.raw and lead.endswith(":") and not reply.text.strip():
            # It may put a poem or a list after a blank line, and then take that line for the end of the record.
            reply = yield replace(self._request("answer", f"{lead}\n "), stop=stop, max_tokens=limit)
        return replace(reply, text=_without(lead, reply.text).replace("\n  ", "\n"))

    def arguments(self, spec: ToolSpec) -> Asking[Proposal | Problem]:
        if not spec.properties and not spec.parameters.get("additionalProperties"):
            return Proposal(spec.name, {})
        lead = f"Call: {spec.name}"
        request = self._request("arguments", lead, ": the arguments, as one JSON object")
        schema: Schema = closed({"type": "object"} | spec.parameters)
        attempts = []
        if self._abilities.grammar:
            # Without its line break, the grammar would push the model to add arguments rather than close the object.
            grammar = f'start: " " call "\\n"\ncall: {json_rule(schema)}'
            attempts.append(replace(request, grammar=grammar))
        elif self._abilities.raw or not self._abilities.schema:
            attempts.append(replace(request, stop=("\n",) if self._abilities.raw else ("\nResult:",)))
        if self._abilities.schema and not self._abilities.grammar:
            attempts.append(replace(request, schema=schema))
        for attempt in attempts:
            reply = yield attempt
            if reply.cut_off:
                return Problem("incomplete", CUT_OFF, spec.name)
            call = read_call(spec.name, _without(lead, reply.text), [spec])
            if isinstance(call, Proposal):
                break
        return call

    def _request(self, purpose: str, lead: str, hint: str = "") -> Request:
        if self._abilities.raw:
            messages = (*self._standing, *self._record)
            request = replace(self._blank, purpose=purpose, messages=messages, standing=len(self._standing))
            return replace(request, prefill=self._draft + lead, raw=True)
        document = "".join(message.text for message in self._record) + self._draft + lead
        system = Message("system", "".join(message.text for message in self._standing))
        return Request(purpose, (system, Message("user", f"{document} …\n\n{CONTINUE}{hint}.")), 1)


def labelled(label: str, text: str) -> str:
    """A line of a record. Later lines of `text` are indented, so that none can pass for a line of the record."""
    return f"{label}: " + "\n  ".join(text.strip().splitlines()) + "\n"


def _without(lead: str, text: str) -> str:
    """Strip `lead` from `text`, as a chat model often writes the start of the line again."""
    return text.strip().removeprefix(lead).strip()


def starts_with(text: str, options: Sequence[str]) -> str | None:
    """The longest option that the text begins with, ignoring case and leading punctuation."""
    for option in sorted(options, key=len, reverse=True):
        if re.match(rf"\W*{re.escape(option)}(?!\w)", text, re.IGNORECASE):
            return option
    return None
