"""How long the reader takes on 1 MB and on 2 MB, beside json.loads. Run: python benchmarks/reading.py"""

import json
import timeit
from collections.abc import Callable
from functools import partial

from footwork.core.tools import ToolSpec
from footwork.reading import read

MEGABYTE = 1_000_000
PARAMETERS = {"properties": {"text": {"type": "string"}, "rows": {"type": "array"}}, "required": ["text"]}
TOOLS = [ToolSpec("note", parameters=PARAMETERS)]
INPUT = "Action: note\nAction Input: "

# Each reply is a start, a piece that is repeated to fill the size, and an end.
REPLIES = {
    "a long JSON string": (INPUT + '{"text": "', "A line.\\n", '"}'),
    "a long Python string": (INPUT + "{'text': '", "It\\'s. ", "'}"),
    "a long tagged value": ("<function=note><parameter=text>", "a < b\n", "</parameter></function>"),
    "prose": ("", "Plain words, and `code`.\n", ""),
    "blank lines": ("a", "\n", "a"),
    "spaces": (INPUT + "a", " ", "a"),
    "open brackets": (INPUT + '{"rows": ', "[", ""),
    "a long list": (INPUT + '{"text": "", "rows": [', "1,", "]}"),
    "quotes": (INPUT + '{"text": ', '"a', ""),
    "curly quotes": (INPUT + "{“text”：", "“", ""),
    "escapes": (INPUT + '{"text": "', "\\q", '"}'),
    "pairs": (INPUT, "text=a, ", ""),
    "labels": ("", "Thought: a\n", ""),
    "actions": ("", INPUT + "a\n", ""),
    "empty actions": ("", "Action: None\n", ""),
    "open tags": ("", "<tool_call>", ""),
    "angle brackets": ("", "<", ""),
    "reasoning tags": ("", "<think></think>", ""),
    "fences": ("", "```\n", ""),
    "objects": ("a\n", '{"name": "a"}\n', ""),
}


def milliseconds(work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, number=1, repeat=3)) * 1000


def reply(start: str, piece: str, end: str, size: int) -> str:
    return start + piece * (size // len(piece.encode())) + end


def main() -> None:
    print(f"{'':24}{'1 MB':>10}{'2 MB':>10}")
    for name, parts in REPLIES.items():
        times = [milliseconds(partial(read, reply(*parts, size), TOOLS)) for size in (MEGABYTE, 2 * MEGABYTE)]
        print(f"{name:24}{times[0]:7.0f} ms{times[1]:7.0f} ms")
    for name, parts in {"string": ('"', "A line.\\n", '"'), "list": ("[", "1,", "1]")}.items():
        times = [milliseconds(partial(json.loads, reply(*parts, size))) for size in (MEGABYTE, 2 * MEGABYTE)]
        print(f"{'json.loads, a ' + name:24}{times[0]:7.0f} ms{times[1]:7.0f} ms")


if __name__ == "__main__":
    main()
