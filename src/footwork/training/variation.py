"""Copies of a lesson with other ids, names and amounts, so that a model learns to copy them and not to recall them."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from footwork.core.lesson import Lesson, LessonCall
from footwork.core.rows import occurs_in
from footwork.core.text import as_json
from footwork.guard.sources import DATE_OR_TIME, figures_in

_ID = re.compile(r"(?<![A-Za-z\d\\])([A-Za-z]{1,4}-?|\d{3}-)(\d{1,8})(?![A-Za-z\d]|[.:-]\d)")
"""Such as O709, INV-1042 or 555-0114."""
_NAME = re.compile(r"[A-Za-z]{2,20}( [A-Za-z]{2,20}){0,3}|[\u4e00-\u9fff]{2,20}")


class Variation:
    """Each value is changed everywhere in its lesson, or not at all. The words of `heading` are never changed."""

    def __init__(self, lessons: Sequence[Lesson], heading: str, random: Random) -> None:
        self._heading, self._random = heading, random
        self._names: dict[object, list[str]] = defaultdict(list)
        for lesson in lessons:
            for kind, name in self._names_in(lesson):
                self._names[kind].append(name)

    def copy_of(self, lesson: Lesson) -> Lesson:
        changes = self._new_ids(lesson) | self._new_names(lesson) | self._new_amounts(lesson)
        if not changes:
            return lesson
        found = re.compile("|".join(map(_alone, sorted(changes, key=len, reverse=True))), re.IGNORECASE | re.ASCII)

        def changed(text: str) -> str:
            return found.sub(lambda old: _cased(changes[old[0].lower()], old[0]), text)

        calls = [LessonCall(c.name, json.loads(changed(as_json(c.arguments))), changed(c.result)) for c in lesson.calls]
        return replace(lesson, task=changed(lesson.task), calls=tuple(calls), answer=changed(lesson.answer))

    def _new_ids(self, lesson: Lesson) -> dict[str, str]:
        """Other digits for each id, unless the user or the model also writes it as digits alone."""
        text, changes = _text(lesson).lower(), dict[str, str]()
        written = " ".join([lesson.task, *(as_json(call.arguments) for call in lesson.calls), lesson.answer])
        for start, digits in dict.fromkeys(_ID.findall(text)):
            number = self._random.randrange(10 ** (len(digits) - 1), 10 ** len(digits))
            old, new = start + digits, f"{start}{number}"
            is_bare = occurs_in(digits, written) or ("-" in old and occurs_in(old.replace("-", ""), written))
            is_fixed = is_bare or occurs_in(old, self._heading)
            if not (is_fixed or new in text or new in changes.values()):
                changes[old] = new
        return changes

    def _new_names(self, lesson: Lesson) -> dict[str, str]:
        """Word for word, each name that was searched for becomes one that another lesson searched for."""
        taken, changes = _text(lesson).lower(), dict[str, str]()
        for kind, name in self._names_in(lesson):
            other = self._random.choice(self._names[kind])
            if not any(word in taken for word in other.lower().split()):
                changes = dict(zip(name.lower().split(), other.split(), strict=True)) | changes
                taken += other.lower()
        return changes

    def _names_in(self, lesson: Lesson) -> Iterator[tuple[object, str]]:
        """Each name that passes from the request through a call to its result, and its kind. Any two of a kind swap."""
        for call in lesson.calls:
            for parameter, name in call.arguments.items():
                if not (isinstance(name, str) and _NAME.fullmatch(name)):
                    continue
                is_copied = occurs_in(name, lesson.task) and occurs_in(name, call.result)
                is_common = any(occurs_in(word, self._heading) for word in name.split())
                # A Chinese surname may also stand alone, as in 林女士.
                is_split = not name.isascii() and name[0] in _text(replace(lesson, calls=())).replace(name, "")
                is_a_word_too = " " not in name and len(re.findall(_alone(name.lower()), lesson.task.lower())) > 1
                if is_copied and not (is_common or is_split or is_a_word_too):
                    yield (call.name, parameter, name.isascii(), len(name.split())), name

    def _new_amounts(self, lesson: Lesson) -> dict[str, str]:
        """Each copied amount moves, but never past another figure or a limit, so that no comparison changes."""
        given = figures_in("\n".join([lesson.task, *(call.result for call in lesson.calls[:-1])]))
        written = "\n".join([*(as_json(call.arguments) for call in lesson.calls), lesson.answer])
        if not figures_in(written, exactly=True) <= given:
            return {}  # Something was worked out, perhaps from the amount.
        dates = figures_in(" ".join(moment[0] for moment in DATE_OR_TIME.finditer(_text(lesson))))
        elsewhere, limits = _without_codes(_text(lesson)), figures_in(_without_codes(self._heading), exactly=True)
        figures = figures_in(elsewhere, exactly=True) | limits
        for amount in (one for call in lesson.calls for one in call.arguments.values() if type(one) is int):
            is_in_one_place = len(re.findall(_alone(str(amount)), lesson.task)) == 1
            is_compared = any(occurs_in(str(amount), call.result) for call in lesson.calls[:-1])
            # It may also stand as 50.00 or 1,200, or be the very limit that the instructions set.
            is_fixed = amount in dates | figures_in(re.sub(_alone(str(amount)), "", elsewhere), exactly=True) | limits
            if amount > 1 and is_in_one_place and not (is_compared or is_fixed):
                low = max((int(one) for one in figures if one < amount), default=max(amount // 2, 1))
                high = min((int(one) for one in figures if one > amount), default=amount * 2)
                return {str(amount): str(self._random.randrange(low + 1, high))} if high > low + 1 else {}
        return {}


def _text(lesson: Lesson) -> str:
    calls = (f"{as_json(call.arguments)}\n{call.result}" for call in lesson.calls)
    return "\n".join([lesson.task, *calls, lesson.answer])


def _without_codes(text: str) -> str:
    return DATE_OR_TIME.sub("", _ID.sub("", text))


def _alone(value: str) -> str:
    """The pattern of `value` as a whole word, id or number. In JSON, it may follow an escaped line break."""
    if not value.isascii():
        return re.escape(value)
    return rf"(?:(?<=\\n)|(?<![A-Za-z\d\\]))(?<!\d[.,:-]){re.escape(value)}(?![A-Za-z\d]|[.,:-]\d)"


def _cased(new: str, old: str) -> str:
    return new.lower() if old.islower() else new.upper() if old.isupper() else new[0].upper() + new[1:]
