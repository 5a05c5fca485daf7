"""Calls that no label or tag announces. The same text may be data or an example, so the bar is high."""

import re
from itertools import islice

from footwork.reading.attempts import Attempt, Broken, calling, json_calls, name_ahead, python_calls, python_name
from footwork.reading.framing import is_showing
from footwork.reading.names import Names
from footwork.reading.values import CutOff, Scanner

_MOST_TRIES = 8
_START = re.compile(r"(?<![^\n.:!。：！])[ \t]*+(?=[`\[{｛])(?:```(?:json)?\s*+)?(?=(?:\[\s*+)?[{｛]|\[[\w.-]++\()")
_PYTHON_LINE = re.compile(r"^(?=[\w.-]++\()", re.M)
_FILLER = re.compile(r"(?:[\s,;]+|```(?:json|python|py)?|`)*+")
_JSON = re.compile(r"(?:\[\s*+)?[{｛]")
_NAME_THEN_JSON = re.compile(r"([\w.-]++)\s*+(?=\{)")
_ARGUMENTS_KEY = re.compile(r"""["'](?:arguments|action_input)["']\s*:""")
_KEYWORD_LIST = re.compile(r"\[\s*[\w.]+\(\w+=")
_RESULT = re.compile(r"Observation|观察|觀察")


def leading_calls(scanner: Scanner, names: Names) -> list[Attempt]:
    """The calls that a reply starts with."""
    return _calls(scanner, names, 0)


def trailing_calls(scanner: Scanner, visible: str, names: Names, *, after_thought: bool) -> tuple[int, list[Attempt]]:
    """The calls that a reply ends with after some prose, and where they start."""
    for pattern in (_START, _PYTHON_LINE) if after_thought else (_START,):
        scanner.at = 1
        for match in islice(pattern.finditer(visible, 1), _MOST_TRIES):
            start = match.start()
            if start < scanner.at or (not after_thought and is_showing(scanner.text[:start])):
                continue
            if attempts := _calls(scanner, names, start):
                return start, attempts
    return 0, []


def _calls(scanner: Scanner, names: Names, start: int) -> list[Attempt]:
    scanner.at = start
    scanner.take(_FILLER)
    is_json = bool(scanner.sees(_JSON))
    attempts: list[Attempt] = []
    while found := _next(scanner, names):
        attempts += found
        scanner.take(_FILLER)
    ends_reply = scanner.at == len(scanner.text) or scanner.sees(_RESULT)
    if start == 0:
        return attempts if ends_reply or is_json else []
    are_real = all(names.find(attempt.name) or names.means_finish(attempt.name) for attempt in attempts)
    return attempts if ends_reply and are_real else []


def _next(scanner: Scanner, names: Names) -> list[Attempt]:
    if scanner.sees(_JSON):
        start, is_known = scanner.at, names.find(name_ahead(scanner))
        try:
            return json_calls(scanner, names, announced=False)
        except Broken as broken:
            has_arguments = _ARGUMENTS_KEY.search(scanner.text, start)
            is_cut_off = isinstance(broken.error, CutOff)
            if (is_known and (is_cut_off or has_arguments)) or (names and has_arguments and is_cut_off):
                raise
            return []
    if (name := python_name(scanner)) and (names.find(name) or (names and scanner.sees(_KEYWORD_LIST))):
        # `Name (a remark)` is how a sentence starts.
        return [] if scanner.text.startswith(f"{name} ", scanner.at) else python_calls(scanner)
    if (head := scanner.sees(_NAME_THEN_JSON)) and names.find(head[1]):
        scanner.at = head.end()
        with calling(head[1]):
            return [Attempt(head[1], scanner.value())]
    return []
