"""Decide what a reply is. Whichever comes first, a call or a labelled answer, owns the rest of the text."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from footwork.core.tools import ToolSpec
from footwork.reading.actions import action_calls, given_value, without_stray_marks, written_name
from footwork.reading.attempts import Attempt, Broken
from footwork.reading.binding import bind, unreadable
from footwork.reading.framing import hide_code, is_showing, split_reasoning
from footwork.reading.labels import Label, inline_labels, labels
from footwork.reading.markup import MARK, markup_calls, starts_call
from footwork.reading.names import Names
from footwork.reading.result import Problem, Proposal, Reading
from footwork.reading.unmarked import leading_calls, trailing_calls
from footwork.reading.values import Malformed, Scanner

_MOST_LANDMARKS = 500
_NEXT = "Call a tool, or give your answer."
_NEXT_LABEL = "Write `Action:` with a tool's name and then `Action Input:`, or write `Final Answer:` and your answer."
_LEAD_IN = re.compile(r"```\w*|<\|\w+\|>(?:assistant|commentary)?")
_INPUT_ON_LINE = re.compile(r"""[\w.`*"'-]+(?:[(\[（【]|\s*\{)|`*(?:json)?\s*\[?\s*\{|```\w*\s+\w+\(""")


def read_reply(text: str, tools: Sequence[ToolSpec]) -> Reading:
    reasoning, rest = split_reasoning(text)
    if rest is None:
        reading = Reading(problem=Problem("incomplete", f"The reply stops in the middle of its reasoning. {_NEXT}"))
    elif not rest:
        reading = Reading(problem=Problem("unreadable", f"The reply is empty. {_NEXT}"))
    else:
        reading = _Reply(rest, Names(tools)).read()
    return reading if reading.thought else replace(reading, thought=reasoning)


def read_native_call(name: str, arguments: str | Mapping[str, Any], tools: Sequence[ToolSpec]) -> Proposal | Problem:
    names = Names(tools)
    name = name.partition("<|")[0]  # Some servers leave the next special token on the name.
    scanner = Scanner(arguments if isinstance(arguments, str) else "")
    try:
        given = given_value(scanner, len(arguments)) if isinstance(arguments, str) else arguments
        while scanner.peek() == "{":  # Some servers stream an empty or a repeated object as well.
            again = scanner.value()
            if given and again and again != given:
                raise Malformed("it has two sets of arguments")
            given = given or again
    except Malformed as error:
        return unreadable(error, name, names) if names.find(name) else names.unknown(name)
    return bind(Attempt(name, given), names, scanner)


class _Reply:
    def __init__(self, text: str, names: Names) -> None:
        self.text, self.names = text, names
        self.scanner = Scanner(text)
        first = next(labels(text[:100]), None)
        starts_with_thought = first is not None and first.start == 0 and first.kind == "thought"
        self.visible = text if starts_with_thought else hide_code(text)
        self.labels = list(islice(labels(self.visible), _MOST_LANDMARKS))
        self.is_react = False
        """Whether a label so far shows that the writer is following the ReAct format."""
        self.decided_at = 0
        """Where the call or the answer starts, and so where the thought ends."""

    def read(self) -> Reading:
        try:
            reading = self._leading_calls() or self._marked() or self._unmarked()
        except Broken as broken:
            reading = Reading(problem=unreadable(broken.error, broken.name, self.names))
        return replace(reading, thought=self._thought())

    def _leading_calls(self) -> Reading | None:
        attempts = leading_calls(self.scanner, self.names)
        rest = self.text[self.scanner.at : self.scanner.at + 100]
        goes_on = bool(rest.strip()) and not any(label.kind == "observation" for label in islice(labels(rest), 1))
        reading = self._calls(attempts)
        return reading and replace(reading, in_prose=goes_on and not rest.startswith("<"))

    def _marked(self) -> Reading | None:
        mark = self._first_mark()
        for index, label in enumerate(self.labels):
            if mark and mark.start() < label.start:
                break
            if reading := self._at_label(label, self.labels[index + 1 : index + 2]):
                return reading
        if not mark:
            return None
        if reading := self._unmarked_calls(before=mark.start()):
            return reading
        self.scanner.at = self.decided_at = mark.start()
        attempts = markup_calls(self.scanner, self.names)
        return self._calls(attempts) or Reading(problem=Problem("unreadable", f"The call is empty. {_NEXT}"))

    def _first_mark(self) -> re.Match[str] | None:
        for mark in islice(MARK.finditer(self.visible), _MOST_LANDMARKS):
            before = self.text[max(0, mark.start() - 300) : mark.start()]
            starts_line = not before.rpartition("\n")[2].strip()
            if starts_line or (starts_call(self.scanner, mark) and not (before.endswith(" ") and is_showing(before))):
                return mark
        return None

    def _at_label(self, label: Label, following: list[Label]) -> Reading | None:
        if label.kind == "thought":
            self.is_react = True
        elif label.kind in ("answer", "final") and self._is_answer(label):
            self.decided_at = label.start
            return self._unmarked_calls(before=label.start) or _answer(without_stray_marks(self.text[label.end :]))
        elif label.kind in ("action", "tool") and self._is_action(label, following[0] if following else None):
            self.is_react = True
            self.scanner.at, self.decided_at = label.end, label.start
            return self._calls(action_calls(self.scanner, self.names))
        elif label.kind == "input" and self._opens_reply(label):
            self.is_react = True
        return None

    def _opens_reply(self, label: Label) -> bool:
        return label.start < 20 and not _LEAD_IN.sub("", self.text[: label.start]).strip()

    def _is_answer(self, label: Label) -> bool:
        if self.is_react:
            return True
        if label.kind == "final":  # After one paragraph it ends a thought. After more it ends a worked answer.
            return label.start < 2000 and "\n\n" not in self.text[: label.start].strip()
        return self._opens_reply(label) and sum(other.kind == "answer" for other in self.labels) == 1

    def _is_action(self, label: Label, following: Label | None) -> bool:
        is_known = self.names.find(label.line) or self.names.find(written_name(label))
        next_kind = following.kind if following else ""
        ahead = self.text[label.end : label.end + 300].lstrip()
        has_input = _INPUT_ON_LINE.match(ahead) or next_kind == "arguments"
        if self.is_react:
            is_expected = label.kind == "action" and self._opens_reply(self.labels[0])
            return bool(is_expected or is_known or has_input or next_kind == "input")
        if is_showing(self.text[max(0, label.start - 300) : label.start]):
            return False
        is_last = label.end + len(label.line) == len(self.text)
        if next_kind == "input" or (is_known and has_input):
            return True
        if label.kind == "tool":
            return bool(self._opens_reply(label) and (is_known or (self.names and _INPUT_ON_LINE.match(ahead))))
        if self._opens_reply(label):
            return bool(is_known or has_input or is_last or next_kind in ("answer", "final", "observation"))
        return bool(self.names.find(label.line) and (is_last or next_kind == "observation"))

    def _unmarked(self) -> Reading:
        if self.is_react:
            for label in islice(inline_labels(self.text, 0, len(self.text)), _MOST_LANDMARKS):
                is_meant = label.kind == "final" or self.names.find(written_name(label))
                if is_meant and (reading := self._at_label(label, [])):
                    return reading
        if reading := self._unmarked_calls(before=len(self.text)):
            return reading
        if self.is_react and (self.decided_at or self._opens_reply(self.labels[0])):
            self.decided_at = self.decided_at or len(self.text)
            return Reading(problem=Problem("unreadable", f"The reply has no action and no answer. {_NEXT_LABEL}"))
        return Reading(answer=self.text)

    def _unmarked_calls(self, *, before: int) -> Reading | None:
        start, attempts = trailing_calls(self.scanner, self.visible[:before], self.names, after_thought=self.is_react)
        self.decided_at = start or self.decided_at
        reading = self._calls(attempts)
        return reading and replace(reading, in_prose=not self.is_react)

    def _calls(self, attempts: list[Attempt]) -> Reading | None:
        """All of `attempts` or none: a call may depend on the one before it."""
        calls: list[Proposal] = []
        for attempt in attempts:
            if self.names.means_finish(attempt.name):
                return Reading(calls=tuple(calls)) if calls else _answer(_finish_text(attempt))
            if isinstance(call := bind(attempt, self.names, self.scanner), Problem):
                return Reading(problem=call)
            calls.append(call)
        return Reading(calls=tuple(calls)) if calls else None

    def _thought(self) -> str:
        start, end = 0, self.decided_at
        for label in self.labels:
            if label.start < end and label.kind == "thought" and not start:
                start = label.end
            elif label.start < end and label.kind in ("action", "input", "observation") and start:
                end = label.start
        return _LEAD_IN.sub("", self.text[start:end]).strip()


def _answer(text: str) -> Reading:
    if not text:
        return Reading(problem=Problem("unreadable", "The answer is empty. Write it after `Final Answer:`."))
    return Reading(answer=text, labelled=True)


def _finish_text(attempt: Attempt) -> str:
    value = attempt.positional[0] if attempt.positional else attempt.given
    if isinstance(value, dict) and len(value) == 1 and isinstance(only := next(iter(value.values())), str):
        value = only
    if isinstance(value, str):
        return str(value).strip()
    return "" if value in (None, {}) else json.dumps(value, ensure_ascii=False)
