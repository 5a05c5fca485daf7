"""What follows `Action:`: a name and its input, `name[…]`, `name(…)` or a JSON call."""

import re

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
from footwork.reading.labels import Label, inline_labels, labels
from footwork.reading.markup import MARK, markup_calls
from footwork.reading.names import Names
from footwork.reading.values import CutOff, Malformed, Scanner

_CODE = re.compile(r"\s*+(?:(```)(?:[\w+-]*+[ \t]*(?:\n|\Z)|json)?|(``?))?\s*+")
_JSON_CALL = re.compile(r"(?:\[\s*)?[{｛]")
_NAME = re.compile(r"""[`*"'“]*+([\w.-]++(?: [Aa]nswer)?)[`*"'”]*+[ \t]*(?:with[ \t]+(?:input )?(?=\{))?""")
_LINE = re.compile(r"[^\n]*")
_OBJECT = re.compile(r"""(?:["'](?=\{\s*"))?(?=[{｛](?![\w ,]+[}｝]))""")
_LIST = re.compile(r"""[\[［]\s*+(?:["'“‘{\[\]]|-?\d[\d.]*+\s*+(?:,|\Z)|\Z)""")
_STRING = re.compile(r"""["“”]|'(?:[{\[]|[^\n]*'[ \t]*$)|[‘「][^\n]*[’」][ \t]*$""", re.M)
_QUOTED_WORDS = re.compile(r"""(?!\"\"\")(?:"(?:[^"\\\n]|\\.)*+"|“[^“”\n]*+”)[ \t]*+[^\s`]""")
_CODE_ARGUMENT = re.compile(r"""[(（]\s*+(?:["'“‘{\[]|\w++\s*=)""")
_LINE_END = re.compile(r"[ \t`.。]*+(?:\n|\Z)")


def written_name(label: Label) -> str:
    """The first word after an action label."""
    match = _NAME.match(label.line)
    return match[1] if match else ""


def action_calls(scanner: Scanner, names: Names) -> list[Attempt]:
    """The calls of the action whose label ends here, and of those that follow before any observation."""
    attempts = _action(scanner, names)
    while attempts and (label := next_label(scanner, names)) and label.kind in ("thought", "action", "tool"):
        scanner.at = label.end
        if label.kind != "thought":
            attempts += _action(scanner, names)
    return attempts


def next_label(scanner: Scanner, names: Names, *, wants_input: bool = False) -> Label | None:
    """The next label that is more than a word of ordinary prose."""
    for label in labels(scanner.text, scanner.at):
        with calling(""):
            scanner.spend(5)
        if label.kind == "tool" and not names.find(written_name(label)):
            continue
        if label.kind != "arguments" or wants_input:
            return label
    return None


def without_stray_marks(text: str) -> str:
    """`text` without the end of a code fence or of bold type that began before it."""
    text = text.strip()
    for mark in ("```", "**"):
        text = text.removesuffix(mark).rstrip() if text.count(mark) % 2 else text
    return text


def given_value(scanner: Scanner, end: int) -> object:
    """The input that starts here. Bare text stops at `end`; a quoted or bracketed value stops where it closes."""
    start = scanner.at
    if not scanner.text[start:end].strip():
        return None
    code = scanner.take(_CODE)
    fence = (code[1] or code[2]) if code else None
    inside = scanner.at
    if scanner.take(_OBJECT):
        return scanner.value()
    if scanner.sees(_LIST) or (scanner.sees(_STRING) and not scanner.sees(_QUOTED_WORDS)):
        value = scanner.value()
        if scanner.sees(_LINE_END):
            return value
    scanner.at = end
    if fence:
        body, closed, after = scanner.text[inside:end].rpartition(fence)
        if not closed:
            raise CutOff("a code fence is not closed")
        if not after.strip():
            return Unquoted(body.strip())
    return Unquoted(without_stray_marks(scanner.text[start:end]))


def _action(scanner: Scanner, names: Names) -> list[Attempt]:
    with calling(""):
        scanner.spend(CALL_COST)
    if not scanner.text[scanner.at : _block_end(scanner, names)].strip():
        return []
    if not scanner.sees(MARK):
        scanner.take(_CODE)
    if scanner.sees(MARK):
        return markup_calls(scanner, names)
    if scanner.sees(_JSON_CALL):
        return [call for call in json_calls(scanner, names, announced=True) if not names.means_nothing(call.name)]

    start = scanner.at
    line_end = start + len(line[0]) if (line := scanner.sees(_LINE)) else start
    label = next((label for label in inline_labels(scanner.text, start, line_end) if label.kind == "input"), None)
    if label and re.search(r"[(\[{]", scanner.text[start : label.start].replace("()", "")):
        label = None  # Those words are inside an argument.
    name = scanner.text[start : label.start if label else line_end].strip()
    if names.means_nothing(name):
        return []
    label = label or next_label(scanner, names, wants_input=True)
    if label and label.kind in ("input", "arguments") and not _is_inside_call(scanner, label):
        scanner.at = label.end
        with calling(name):
            return [Attempt(name, given_value(scanner, _block_end(scanner, names)))]
    if attempts := _on_one_line(scanner, names):
        return attempts
    scanner.at = line_end
    if names.means_finish(name):
        end = _block_end(scanner, names)
        return [Attempt(name, answer)] if (answer := scanner.text[line_end:end].strip()) else []
    return [Attempt(name)]


def _is_inside_call(scanner: Scanner, label: Label) -> bool:
    between = scanner.text[scanner.at : label.start]
    return any(between.count(opener) > between.count(closer) for opener, closer in ("()", "[]", "{}"))


def _on_one_line(scanner: Scanner, names: Names) -> list[Attempt]:
    """The calls of an action that has no input label, if its input is there all the same."""
    start = scanner.at
    if python_name(scanner) and scanner.text.startswith("[", start):
        return python_calls(scanner)
    if not (head := scanner.take(_NAME)):
        return []
    name, end = head[1], _block_end(scanner, names)
    rest = without_stray_marks(scanner.text[scanner.at : end])
    opener = scanner.text[scanner.at : scanner.at + 1]
    with calling(name):
        if opener in ("[", "【", "［"):
            scanner.at = end
            return [Attempt(name, _bracketed(rest, scanner, is_answer=names.means_finish(name)))]
        if opener in ("(", "（"):
            return [_parenthesised(name, rest, scanner)]
        if opener in (":", "：") and (names.find(name) or names.means_finish(name)):
            scanner.at += 1
            return [Attempt(name, given_value(scanner, end))]
        if (code := _CODE.match(rest)) and (_OBJECT.match(rest, code.end()) or opener == '"'):
            return [Attempt(name, given_value(scanner, end))]
    return []


def _bracketed(text: str, parent: Scanner, *, is_answer: bool) -> object:
    if is_answer and text.rstrip("`.。").endswith(("]", "】", "］")):  # An answer may hold a lone bracket.
        return text.rstrip("`.。")[1:-1]
    depth = 0
    for bracket in re.finditer(r"([\[【［])|[\]】］]", text):
        parent.spend()
        depth += 1 if bracket[1] else -1
        if depth == 0:
            inside = text[1 : bracket.start()].strip()
            return inside if is_answer else given_value(Scanner(inside, parent), len(inside))
    raise CutOff("] is missing at the end")


def _parenthesised(name: str, text: str, scanner: Scanner) -> Attempt:
    line = text.partition("\n")[0].rstrip("`* ")
    is_closed = line.endswith((")", "）")) and line.count("(") == line.count(")")
    is_remark = scanner.text[scanner.at - 1] == " "
    try:
        positional, keywords = scanner.arguments()
    except Malformed as error:
        if not is_closed or _CODE_ARGUMENT.match(line):
            raise Broken(error, name) from error
        positional, keywords = [line[1:-1]], {}  # Plain words that hold brackets of their own.
    if is_remark and not keywords and line[1:2].isalpha():  # As in `name (to find out more)`.
        return Attempt(name)
    return Attempt(name, keywords, positional)


def _block_end(scanner: Scanner, names: Names) -> int:
    label = next_label(scanner, names)
    return label.start if label else len(scanner.text)
