"""Find the identifiers and figures that have no source. Matching is by form, so it works in any language."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from functools import cached_property
from itertools import accumulate, combinations
from typing import Any

from footwork.core.state import State
from footwork.core.text import JSON_STRING, as_json, folded, is_prose

_ADDRESS = re.compile(r"[\w.+-]{1,64}@[\w-]{1,64}(?:\.[\w-]{1,64})+|https?://[^\s\"'<>]+[\w/]", re.ASCII)
_CODE = re.compile(r"(?<![\w-])(?:[A-Za-z]{1,12}[-_]?\d{2}[\w-]*|[A-Z]{1,12}[-_]?\d[\w-]*|\+?\d{3}-\d{4}\b)", re.ASCII)
_NUMBER = re.compile(r"\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?", re.ASCII)
_HOUR = re.compile(r"(?<![\d:])(1[3-9]|2[0-3]):\d\d", re.ASCII)
_OPAQUE = re.compile(
    r"(?<![\w-])(?=[\w-]{5})(?:[A-Za-z][A-Za-z_-]*(?:\d|_\w*[A-Z])|\d[\d-]*[A-Za-z]+[-_]?\d)[\w-]*", re.ASCII
)
"""An id in any format, such as a3f9c2e, 5f3a9c or cus_NffrFe."""
_CLOCK = re.compile(r"\b\d\d?:\d\d\b", re.ASCII)
DATE_OR_TIME = re.compile(r"(?<!\d)(?:\d{4}-\d\d-\d\d|\d\d?:\d\d)(?!\d)")
"""A date or a time of day. A user who means the same one may well write it in another way."""
_FACT = re.compile("|".join(one.pattern for one in (_ADDRESS, DATE_OR_TIME, _CODE, _NUMBER)), re.ASCII)
MAX_SMALL_NUMBER = 31
"""Whole numbers up to this need no source: they are days, hours and counts, which are written in many ways."""
MOST_OPERANDS = 40


class Sources:
    """The text that a value may come from: tasks, instructions and tool results, but not examples or lessons."""

    def __init__(self, state: State, *, free_text: bool = True, also: str = "") -> None:
        """Without `free_text`, prose in JSON results is left out, as anyone may have written it. `also` is added."""
        calls = [call for turn in state.turns for call in turn.calls if not call.problem]
        texts = [
            also,
            state.setup.guidance,
            state.setup.recalled,
            state.turn.started.today,
            *(turn.task for turn in state.turns),
        ]
        texts += [call.result or "" if free_text else _without_prose(call.result or "") for call in calls]
        texts += [as_json(call.arguments) for call in calls if call.status == "ok" and not call.is_look_up]
        texts += [call.correction for call in calls]
        # An answer that gave up may be one that kept a made-up value.
        texts += [turn.agent_text for turn in state.turns if turn.outcome != "gave_up"]
        self._text, self._task = _nfkc("\n".join(texts)), _nfkc(state.turn.task)
        results = [call.result or "" for call in state.turn.calls if not call.problem]
        self._calls = state.turn.calls
        self._recent = _nfkc("\n".join([state.turn.task, *results]))

    def unknown_identifier(self, text: str, *, whole: bool = False) -> str | None:
        """The first address or code in `text` that is in no source, ignoring case and punctuation.

        An address may be non-ASCII only if `text` is a `whole` value, as nothing marks its start within Chinese prose.
        """
        text = _nfkc(text)
        if whole and re.fullmatch(r"[^\s@]+@[^\s@]+", text) and text.casefold() not in self._text.casefold():
            return text
        for address in dict.fromkeys(_ADDRESS.findall(text)):
            if not self._has_address(address.casefold()):
                return str(address)
        for code in (one for one in _CODE.findall(_ADDRESS.sub(" ", text)) if one not in self._as_written):
            parts = re.findall(r"[A-Za-z]+|\d+", code)
            if not re.search(r"(?<![a-z])" + r"[\W_]{0,2}".join(parts) + r"(?!\d)", self._text, re.IGNORECASE):
                return str(code)
        return None

    def unknown_name(self, names: Iterable[str], text: str) -> str | None:
        """The first of `names` that is in `text` and in no source, ignoring case."""
        text, sources = folded(text), self._text.casefold()
        for name in names:
            whole_word = re.compile(rf"(?<![a-z]){re.escape(folded(name))}(?![a-z])")
            if whole_word.search(text) and not whole_word.search(sources):
                return name
        return None

    def unknown_figure(self, text: str) -> str | None:
        """The first figure in `text` that is in no source, and that no simple arithmetic on their figures gives."""
        numbers = _NUMBER.findall(_nfkc(text))
        totals = _totals([_value(number) for number in numbers[:MOST_OPERANDS] if _value(number) in self._figures])
        for written in numbers:
            figure = _value(written)
            is_small = figure <= MAX_SMALL_NUMBER and figure == int(figure)
            if not (is_small or figure in self._figures or figure in totals or self._is_derivable(figure)):
                return str(written)
        return None

    def echoed_figure(self, text: str) -> str | None:
        """A figure of the task that `text` repeats, though it is in no call or result of this turn."""
        used = [as_json(call.arguments) for call in self._calls]
        used += [call.result or "" for call in self._calls if not call.problem]
        unused = _amounts(self._task) - _amounts(_nfkc("\n".join(used)))
        figures = (one for one in _NUMBER.findall(_nfkc(text)) if _value(one) > MAX_SMALL_NUMBER)
        return next((one for one in figures if _value(one) in unused), None)

    def only_in(self, other: str, text: str, *, figures: bool = True) -> str | None:
        """An identifier or a figure in `text` that has no source, but occurs in `other`."""
        text, other = _nfkc(text), folded(other)
        theirs = {*_ADDRESS.findall(other), *re.findall(r"[\w+-]+", other, re.ASCII)}
        for identifier in dict.fromkeys([*_ADDRESS.findall(text), *_CODE.findall(text)]):
            if identifier.casefold() in theirs and self.unknown_identifier(identifier):
                return str(identifier)
        for token in _OPAQUE.findall(text) if figures else ():
            if token.casefold() in theirs and token.casefold() not in self._text.casefold():
                return str(token)
        amounts = _amounts(_CLOCK.sub("", other)) if figures else set()
        for number in dict.fromkeys(_NUMBER.findall(_CLOCK.sub("", _CODE.sub("", text)))):
            if _value(number) in amounts and self.unknown_figure(number):
                return str(number)
        return None

    def has_numbers_of(self, value: object) -> bool:
        """Whether every number in `value` is in a source, in digits. A 7 also matches the hour of 19:00."""
        text = _nfkc(str(value))
        hours = {Decimal(hour) for hour in _HOUR.findall(text) if Decimal(hour) - 12 in self._figures}
        return set(map(_value, _NUMBER.findall(text))) - hours - {Decimal(0)} <= self._figures

    def has_alternative_to(self, value: object, arguments: dict[str, Any]) -> bool:
        """Whether `value` has no source while an alternative has: an id of its form, or an unused task figure."""
        if not isinstance(value, str):
            return not self.has_numbers_of(value) and bool(_amounts(self._task) - _amounts(str(arguments)))
        unknown = self.unknown_identifier(value)
        return bool(
            unknown and _id_prefix(unknown) in map(_id_prefix, _ADDRESS.findall(self._text) + _CODE.findall(self._text))
        )

    def _has_address(self, address: str) -> bool:
        """Whether a source has this address. A part of a URL counts, but a part of an email address does not."""
        return address in self._as_written or ("://" in address and address in self._text.casefold())

    @cached_property
    def _as_written(self) -> set[str]:
        """The sources' codes, and their addresses in lower case. It saves searching the text for most values."""
        return {*_CODE.findall(self._text), *_ADDRESS.findall(self._text.casefold())}

    @cached_property
    def _figures(self) -> set[Decimal]:
        return figures_in(self._text)

    def _is_derivable(self, figure: Decimal) -> bool:
        """Whether it is one of this turn's figures rounded, or the sum, difference, product or ratio of two."""
        known = list(dict.fromkeys(map(_value, _NUMBER.findall(self._recent))))
        results = list(known)
        # Among many figures, some pair gives any small number by chance.
        for a, b in combinations(known, 2) if len(known) <= MOST_OPERANDS else ():
            results += [a + b, abs(a - b), a * b, *([a / b, b / a] if a and b else [])]
        margin = Decimal(1).scaleb(int(figure.as_tuple().exponent)) / 2
        return any(abs(result - figure) <= margin for result in results)


def said_by_user(state: State) -> str:
    """The user's own words: the request, any corrections, and the previous request if that ended in a question."""
    earlier = [one.request for one in state.turns[-2:-1] if one.outcome == "asked"]
    return "\n".join([*earlier, state.turn.user_text])


def facts_in(text: str) -> list[str]:
    """The addresses, dates, times, codes and figures in `text`."""
    return list(dict.fromkeys(_FACT.findall(_nfkc(text))))


def form_of(value: str) -> str:
    """A value's shape. It is equal for values that could be confused: two addresses, two dates, or C11 and C207."""
    if "@" in value:
        return "@"
    if _NUMBER.fullmatch(value):
        return "0"
    return re.sub(r"\d+", "0", value.casefold()) if any(map(str.isdigit, value)) else "name"


def is_time_in(value: str, text: str) -> bool:
    """Whether `value` is a date or a time that `text` has in digits, perhaps in another form. A month may be a word."""
    if not DATE_OR_TIME.search(value) or re.search(r"[^\d\s:T]", DATE_OR_TIME.sub("", value)):
        return False
    numbers = {_value(number) for date in re.findall(r"(\d{4})-\d\d-(\d\d)", value) for number in date}
    # "At 3" says neither the half of the day nor the minutes, so only a time with a colon counts.
    written = {(int(hour), minute) for hour, minute in re.findall(r"(\d\d?):(\d\d)", _nfkc(text))}
    times = [(int(hour), minute) for hour, minute in re.findall(r"(\d\d?):(\d\d)(?::00)?", value)]
    return numbers <= figures_in(text) and all(
        {(hour, minute), (hour - 12, minute)} & written for hour, minute in times
    )


def figures_in(text: str, *, exactly: bool = False) -> set[Decimal]:
    """The numbers in `text`. Unless `exactly`, also other readings: a comma as a decimal mark, and 19:00 as 7."""
    text = _nfkc(text)
    if exactly:
        return set(map(_value, _NUMBER.findall(text)))
    readings = (text, text.replace(",", "."), re.sub(r"[,.]", " ", text))
    hours = {Decimal(hour) - 12 for hour in _HOUR.findall(text)}
    return hours | {_value(number) for reading in readings for number in _NUMBER.findall(reading)}


def _without_prose(result: str) -> str:
    is_json = result.startswith(("{", "["))
    return re.sub(JSON_STRING, lambda text: "" if is_json and is_prose(text[0]) else text[0], result)


def _amounts(text: str) -> set[Decimal]:
    return set(map(_value, _NUMBER.findall(_CODE.sub("", text))))


def _id_prefix(identifier: str) -> str:
    return "@" if "@" in identifier else re.split(r"[\d:]", identifier.casefold())[0]


def _totals(figures: list[Decimal]) -> set[Decimal]:
    """The sum of each consecutive run of `figures`."""
    return {total for start in range(len(figures)) for total in accumulate(figures[start:])}


def _nfkc(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def _value(number: str) -> Decimal:
    return Decimal(number.replace(",", "")[:200])
