"""Which tool a written name means. Spelling is forgiven only where no other tool could be meant."""

import re
from collections.abc import Sequence

from footwork.core.text import folded, shorten
from footwork.core.tools import ToolSpec
from footwork.reading.result import Problem

_LONGEST = 200
_LISTED = 20
_DRESSING = re.compile(
    r"^\W*(?:(?:use|call|the|tool|function)\s+|使用|调用|調用)*(?:\w+[.:/](?=[^\W\d]))*"
    r"|(?:\s+(?:tool|function)|工具|:\d+|\s*\(.*|\s+[-–—] .*)?\W*$"
)
_FINISH = {"finish", "finalanswer", "answer", "最终答案", "最終答案", "答案", "回答", "完成", "结束", "結束"}
_NOTHING = re.compile(
    r"\W*(?:$|(?:none|null|nil|nothing|n/?a|no|not (?:needed|required|applicable))\b|无|無|不需要|没有|沒有)", re.I
)


def fold(name: str) -> str:
    """`name` without its case, width and punctuation."""
    return "".join(filter(str.isalnum, folded(name[:_LONGEST])))


class Names:
    """The tools on offer, by the names that a writer may give them."""

    def __init__(self, tools: Sequence[ToolSpec]) -> None:
        self._exact = {tool.name: tool for tool in tools}
        self._folded: dict[str, ToolSpec | None] = {}
        for name, tool in self._exact.items():
            self._folded[fold(name)] = None if fold(name) in self._folded else tool

    def __bool__(self) -> bool:
        return bool(self._exact)

    def find(self, name: str) -> ToolSpec | None:
        if tool := self._exact.get(name) or self._folded.get(fold(name)):
            return tool
        plain = folded(name[:_LONGEST]).removesuffix(".call")
        return self._folded.get(fold(_DRESSING.sub("", plain)))

    def means_finish(self, name: str) -> bool:
        """Whether `name` is an action that gives the answer, as in `Finish[…]`."""
        return fold(name) in _FINISH and not self.find(name)

    def means_nothing(self, name: str) -> bool:
        """Whether `name` says that no tool is needed."""
        return bool(_NOTHING.match(name[:_LONGEST])) and not self.find(name)

    def unknown(self, name: str) -> Problem:
        import difflib  # Only a slip pays for the import.

        name = shorten(name, 64)
        missing = f"There is no tool named {name!r}."
        if not self:
            return Problem("unknown-tool", f"{missing} There are no tools: give your answer.", name)
        closest = difflib.get_close_matches(name.lower(), self._exact, n=1)
        closest = closest or [known for known in self._exact if fold(known) in fold(name)]
        guess = f" Did you mean {closest[0]}?" if closest else ""
        listed = ", ".join(list(self._exact)[:_LISTED]) + (", …" if len(self._exact) > _LISTED else "")
        return Problem("unknown-tool", f"{missing}{guess} The tools are: {listed}.", name)
