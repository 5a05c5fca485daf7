"""Calls that leak into a reply in a model family's own markup."""

import re

from footwork.reading import dialects
from footwork.reading.attempts import (
    CALL_COST,
    Attempt,
    Broken,
    Unquoted,
    calling,
    json_calls,
    python_calls,
    python_name,
)
from footwork.reading.names import Names
from footwork.reading.values import CutOff, Malformed, Scanner

MARK = re.compile("|".join(dialects.OPENERS + dialects.HEADS))

_CLOSERS = "|".join(dialects.CLOSERS)
_SEPARATORS = "|".join(dialects.SEPARATORS)
_FILLER = re.compile(r"(?:[\s,;]+|```(?!tool_)(?:json|python|xml)?|<\|plugin\|>)*+")
_CLOSER = re.compile(_CLOSERS)
_NO_ARGUMENTS = re.compile(rf"\.?\s*+(?:{_CLOSERS})")
_SEPARATOR = re.compile(rf"(?:\s+|```(?:json)?|{_SEPARATORS})*+")
_NAME = re.compile(
    rf"(?:{'|'.join(dialects.NAME_PREFIXES)})?\s*+([^\W\d][\w.:-]{{0,99}}+)(?=\s*+(?:[{{<]|\[[AC]|```|\Z))"
)
_JSON = re.compile(r"[{｛]|\[\s*+(?:[{｛\]]|\Z)")
_PARAMETER = re.compile("|".join(dialects.PARAMETERS))
# An end tag counts only before another tag, so that a value may mention one. Some models leave it out.
_VALUE_END = re.compile(rf"{dialects.PARAMETER_END}\s*+(?=<|\Z)|\n(?=<parameter=|</function>)")
_RESULT = re.compile("|".join(dialects.RESULTS))


def starts_call(scanner: Scanner, mark: re.Match[str]) -> bool:
    """Whether `mark` is followed by a call or ends the reply, rather than being a word in a sentence."""
    scanner.at = mark.end()
    scanner.take(_FILLER)
    follows = any(scanner.sees(pattern) for pattern in (MARK, _JSON, _NAME, _CLOSER, _PARAMETER, _RESULT))
    is_head = mark.lastindex is not None and scanner.text.startswith(("<", "✿"), scanner.at)
    return follows or is_head or bool(python_name(scanner)) or scanner.at == len(scanner.text)


def markup_calls(scanner: Scanner, names: Names) -> list[Attempt]:
    """Every call from the mark here to the end of the reply, or to a result that the model invented."""
    attempts: list[Attempt] = []
    while mark := MARK.search(scanner.text, scanner.at):
        if _RESULT.search(scanner.text, scanner.at, mark.start()):
            break
        with calling(""):
            scanner.spend(CALL_COST // 10)
        is_mention = mark.start() > scanner.at and not starts_call(scanner, mark)
        scanner.at = mark.end()
        if mark.lastindex:
            attempts += [] if is_mention else [_named_call(scanner, mark[mark.lastindex])]
        elif not is_mention:
            attempts += _announced_calls(scanner, names)
    return attempts


def _announced_calls(scanner: Scanner, names: Names) -> list[Attempt]:
    attempts: list[Attempt] = []
    while True:
        scanner.take(_FILLER)
        if scanner.sees(MARK):
            return attempts
        if scanner.sees(_JSON):
            attempts += json_calls(scanner, names, announced=True)
        elif (name := python_name(scanner)) and (not attempts or names.find(name)):
            attempts += python_calls(scanner)
        elif not attempts and (head := scanner.take(_NAME)):
            if scanner.sees(_NO_ARGUMENTS) and "_" not in head[1] and not names.find(head[1]):
                raise Broken(Malformed("it names no tool"))  # One word of prose, or a sentence in Chinese.
            attempts.append(_named_call(scanner, head[1]))
        elif attempts:
            return attempts
        elif _CLOSER.search(scanner.text, scanner.at) or " " in scanner.text[scanner.at : scanner.at + 40]:
            raise Broken(Malformed("it names no tool"))
        else:
            raise Broken(CutOff("it stops before the tool's name"))


def _named_call(scanner: Scanner, name: str) -> Attempt:
    with calling(name):
        scanner.spend(CALL_COST)
        scanner.take(_SEPARATOR)
        if scanner.text.startswith(("{", "｛", '"'), scanner.at):
            return Attempt(name, scanner.value())
        given = {}
        while parameter := scanner.take(_PARAMETER):
            scanner.spend()
            key = parameter[parameter.lastindex or 0]
            if not (end := _VALUE_END.search(scanner.text, scanner.at)):
                raise CutOff(f"{key} has no end tag")
            given[key] = _tagged_value(scanner.text[scanner.at : end.start()])
            scanner.at = end.end()
        # Without a closing tag, more arguments may have been on their way.
        if scanner.take(_CLOSER) or scanner.sees(_RESULT) or scanner.sees(MARK):
            return Attempt(name, given)
        if _CLOSER.search(scanner.text, scanner.at):
            raise Malformed("its arguments are neither JSON nor parameter tags")
        raise CutOff("it has no closing tag")


def _tagged_value(text: str) -> Unquoted:
    if text.startswith("<![CDATA[") and text.endswith("]]>"):
        return Unquoted(text[9:-3])
    # One line break on each side is layout. Any more, and indentation, belong to the value.
    return Unquoted(text.removeprefix("\n").rstrip(" \t").removesuffix("\n") if "\n" in text else text.strip())
