"""Tell what a reply says from what surrounds it: reasoning, turn tokens, and code that is only being shown."""

import re
from itertools import islice

from footwork.reading import dialects
from footwork.reading.labels import labels

_MOST_BLOCKS = 16
_OPENER = re.compile(rf"^[ \t]*+(?=[<\[◁])({'|'.join(map(re.escape, dialects.REASONING))})", re.M)
_LONE_CLOSER = re.compile(r"</(?:seed:)?think>")
_CODE = re.compile(r"```([\w+-]*+)(?:[^`]+|`(?!``))*+(?:```|\Z)|`[^`\n]++`")
_CALL_LANGUAGES = ("", "text", "plaintext", "json", "xml", "react", "tool_code", "tool_call", "tool_calls")
_SHOWING = re.compile(
    r"(?:example|\be\.g\.|looks? like|like (?:this|so)|(?:this|following) format|syntax|例如|示例|比如|例子|格式如下)"
    r"[^.。!！\n]*\Z",
    re.I,
)
_STRING_VALUE = re.compile(r'(?:"\s*:\s*|\w=)\Z')


def split_reasoning(text: str) -> tuple[str, str | None]:
    """The reasoning in `text`, and the rest. The rest is None if the reasoning never ends."""
    text = _trim(text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff\u200b"))
    thoughts = []
    if closer := _lone_closer(text):
        thoughts.append(text[: closer.start()].strip())
        text = _trim(text[closer.end() :])
    for _ in range(_MOST_BLOCKS):
        if not (opener := _OPENER.search(text)) or _has_begun(text[: opener.start()]):
            break
        thought, closed, rest = text[opener.end() :].partition(dialects.REASONING[opener[1]])
        thoughts.append(thought.strip())
        if not closed:
            return "\n".join(thoughts), None
        text = _trim(text[: opener.start()] + rest)
    return "\n".join(thoughts), text


def is_showing(prose: str) -> bool:
    """Whether `prose` introduces an example, so that a call after it is not meant to run."""
    return bool(_SHOWING.search(prose[-300:].rstrip()))


def hide_code(text: str) -> str:
    """`text` with its code blotted out, except for a fence that ends the reply and may hold its call."""

    def blot(code: re.Match[str]) -> str:
        may_call = code.end() == len(text) and code[1] in _CALL_LANGUAGES and not is_showing(text[: code.start()])
        return code[0] if may_call or (code[1] or "").startswith("tool_") else "·" * len(code[0])

    return _CODE.sub(blot, text)


def _trim(text: str) -> str:
    text = text.strip()
    for token in dialects.TURN_STARTS:
        text = text.removeprefix(token).lstrip()
    for token in dialects.TURN_ENDS:
        text = text.removesuffix(token).rstrip()
    return text if "<s>" in text else text.removesuffix("</s>").rstrip()


def _lone_closer(text: str) -> re.Match[str] | None:
    """The end of reasoning whose opening tag was in the prompt, unless the reply merely mentions that tag."""
    closer = _LONE_CLOSER.search(text)
    if not closer or closer[0].replace("/", "") in (before := text[: closer.start()]):
        return None
    line, after = before.rpartition("\n")[2], text[closer.end() : closer.end() + 1]
    is_quoted = before.count("```") % 2 or line.count("`") % 2 or line.replace('\\"', "").count('"') % 2
    up_to_quote = before.replace("\\\\", "").replace('\\"', "").rpartition('"')[0]
    is_in_value = _STRING_VALUE.search(up_to_quote[-20:])
    is_in_sentence = line.strip() and line.endswith((" ", "'")) and after not in ("", "\n")
    return None if is_quoted or is_in_value or is_in_sentence else closer


def _has_begun(head: str) -> bool:
    """Whether a call, code or an answer starts in `head`, so that a tag after it is part of that."""
    return any(mark in head for mark in "{`<(") or any(label.kind != "thought" for label in islice(labels(head), 50))
