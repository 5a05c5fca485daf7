"""The labels of ReAct text, in English and Chinese, however they are dressed."""

import re
from collections.abc import Iterator

_WORDS = {
    "input": r"(?:action|tool)[ _-]?(?:\d+ )?input|(?:行动|行動|动作|動作|工具|操作)\d*(?:输入|輸入|参数|參數)",
    "final": r"final[ _-]?(?:answer|response)|最[终終后後](?:答案|回答|回复|回覆)",
    "thought": r"thought|思考|想法|思路",
    "action": r"action|行动|行動|动作|動作",
    "observation": r"observation|(?:观察|觀察)(?:结果|結果)?",
    "answer": r"answer|答案|回答",
    # These two are common in ordinary prose, so they count only around a real tool's name.
    "tool": r"tool(?:[ _]?(?:name|call))?|call|function|(?:调用|調用|使用)?工具(?:名称|名稱)?|调用|調用|操作",
    "arguments": r"input|arguments|args|parameters|params|输入|輸入|参数|參數",
}
_WORD = "|".join(f"(?P<{kind}>{words})" for kind, words in _WORDS.items())
_BLANK = r"[ \t\u3000\xa0]"

_LABEL = re.compile(
    rf"^{_BLANK}*+(?=\S)(?=[^\n:：]{{1,48}}+[:：]|[#【])"
    rf"(?:(?P<heading>#{{1,6}} )|[-+•>*] |\d{{1,2}}[.)、] ?)?(?:step \d+[:.]? )?(?P<emphasis>[*_]{{1,3}})?[\[【]?"
    rf"(?:{_WORD})(?: ?#?\d{{1,3}})?"
    rf"(?:[\]】]?(?P<closed>[*_]{{1,3}})?{_BLANK}{{0,4}}[:：]|】|(?(heading)[*_ ]{{0,4}}$|(?!)))"
    rf"(?(closed)|(?(emphasis)[*_]{{0,3}})){_BLANK}*+",
    re.I | re.M,
)
_INLINE = re.compile(
    r"(?<=[.!?。！？,，;； ])\**(?:(?P<input>Action Input|[行动][动作]输入)|(?P<final>Final Answer|最终答案)"
    r"|(?P<action>Action|行动|动作))\**[:：]\**[ \t]*"
)


class Label:
    """A label and its place: `start` is where its line starts, and `end` is where its content does."""

    def __init__(self, match: re.Match[str]) -> None:
        self.kind = next(kind for kind, word in match.groupdict().items() if word and kind in _WORDS)
        self.start, self.end = match.span()
        self.line = match.string[self.end : self.end + 300].partition("\n")[0]


def labels(text: str, start: int = 0) -> Iterator[Label]:
    """The labels that begin a line."""
    return map(Label, _LABEL.finditer(text, start))


def inline_labels(text: str, start: int, end: int) -> Iterator[Label]:
    """The labels in the middle of a line, where a writer ran the steps together."""
    return map(Label, _INLINE.finditer(text, start, end))
