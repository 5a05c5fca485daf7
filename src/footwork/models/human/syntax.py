"""What a person may type, and what may come next in it. No I/O."""

import re
from collections.abc import Iterable, Sequence

from footwork.core.arguments import Schema, alternatives
from footwork.core.text import as_json
from footwork.core.tools import ToolSpec
from footwork.reading import Reading, read
from footwork.reading.labels import labels
from footwork.reading.names import Names

FIRST_PROMPT, NEXT_PROMPT = "> ", ". "
LABELS = ("Thought: ", "Action: ", "Action Input: ", "Final Answer: ")
COMMANDS = ("/pick", "/prompt", "/help")


def is_command(text: str, tools: Sequence[ToolSpec]) -> bool:
    """Commands exist only where there are tools, as anything may be meant as plain text."""
    return bool(tools and re.fullmatch(r"/[a-z]+(?: +\S+)?|[?？]", text.strip()))


def is_unfinished(text: str, tools: Sequence[ToolSpec]) -> bool:
    """Whether `text` stops after a thought, before an action's input, or inside it."""
    if not tools or not (found := list(labels(text))):
        return False
    reading, last = read(text, tools), found[-1]
    if reading.problem:
        return reading.problem.kind == "incomplete" or last.kind in ("thought", "action") or not last.line.strip()
    named = Names(tools).find(last.line) if last.kind == "action" else None
    return bool(named and named.properties and not any(call.arguments for call in reading.calls))


def slip(reading: Reading, tools: Sequence[ToolSpec]) -> str | None:
    """What to fix. An unknown argument counts: a model is only told afterwards, but a person can mend it first."""
    if reading.problem:
        return reading.problem.hint
    for call in reading.calls:
        if call.ignored:
            known = ", ".join(next(spec for spec in tools if spec.name == call.name).properties) or "nothing"
            return f"{call.name} has no parameter {call.ignored[0]!r}. It takes {known}."
    return None


def options(schema: Schema) -> list[object]:
    """The values that a parameter may have, if they are few."""
    return [
        option
        for form in alternatives(schema)
        for option in form.get("enum", [True, False] if form.get("type") == "boolean" else [])
    ]


def completions(before: str, tools: Sequence[ToolSpec]) -> tuple[str, list[str]]:
    """The end of `before` that is being typed, and the texts that could replace it."""
    line = before.rpartition("\n")[2]
    if picking := re.fullmatch(r"/pick +(\S*)", before):
        return starting_with(picking[1], [spec.name for spec in tools])
    if (label := next(labels(line), None)) and label.kind == "action":
        return starting_with(line[label.end :], [spec.name for spec in tools])
    found = list(labels(before))
    if len(found) > 1 and (found[-2].kind, found[-1].kind) == ("action", "input"):
        tool, written = Names(tools).find(found[-2].line), before[found[-1].end :]
        if tool and (found[-1].start >= len(before) - len(line) or written.count("{") > written.count("}")):
            return _arguments(tool, written)
    return starting_with(line, (*LABELS, *(COMMANDS if line == before else ())) if tools else ())


def starting_with(typed: str, words: Iterable[str]) -> tuple[str, list[str]]:
    return typed, [word for word in words if word.casefold().startswith(typed.casefold())]


def _arguments(tool: ToolSpec, written: str) -> tuple[str, list[str]]:
    if key := re.search(r"""(?:\A|([{,]))\s*(["']?(\w*))\Z""", written):
        unused = [name for name in tool.properties if not re.search(rf"""\b{re.escape(name)}["']?\s*[:=]""", written)]
        opening = "" if key[1] else "{"
        return key[2], [f"{opening}{as_json(name)}: " for name in starting_with(key[3], unused)[1]]
    if value := re.search(r"""(\w+)["']?\s*:\s*("?\w*)\Z""", written):
        choices = map(as_json, options(tool.properties.get(value[1], {})))
        return value[2], [one for one in choices if one.lstrip('"').startswith(value[2].lstrip('"'))]
    return "", []
