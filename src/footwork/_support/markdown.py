"""Parse Markdown so that none of the text is lost: what is not plain formatting stays as it was written."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.tree import SyntaxTreeNode as Node

_MAX_NESTING = 40
_LONGEST_WORD = 100
_LITERAL = re.compile(
    r"""(?:\b[A-Za-z]:|\\|[\w.%~]|(?<!\S))\\[^\W_](?:[^\s*`]|\*(?=\.))*  # a Windows path, or a pattern such as \d+
    | \b[A-Za-z]:\\(?:[^\s*`]|\*(?=\.))*
    | \b__[a-z_]+__(?=[.(]\S) | (?<=\.)__[a-z_]+__ | \b__(?:init|main|name|all|file|str|repr|dict|future|pycache)__\b
    | (?<![\w*])\*\.\w+ | (?<=/)\*{1,2}(?=[/.]) | \*\*kwargs\b(?!\*) | (?<!\*)\*args\b(?!\*)""",
    re.VERBOSE,
)
# CommonMark does not see bold that has punctuation inside and no space outside, as Chinese does: **注意：**这样
CHINESE_BOLD = re.compile(r"\*\*((?=[^*]*[\u3000-\u9fff\uff00-\uffef])[^*\s][^*]*)(?<!\s)\*\*")


def parse(text: str) -> Node | None:
    """The document's tree, or None if it nests so deeply that the parser would drop some of it."""
    parser = MarkdownIt("js-default", {"maxNesting": _MAX_NESTING}).disable(["entity", "reference"])
    parser.normalizeLink = lambda url: url  # type: ignore[method-assign]
    parser.inline.ruler.before("escape", "literal", _literal)
    tokens = parser.parse(text)
    inline = (child for token in tokens for child in token.children or ())
    return None if any(token.level >= _MAX_NESTING - 1 for token in (*tokens, *inline)) else Node(tokens)


def _literal(state: StateInline, silent: bool) -> bool:
    """Keeps the backslashes, underscores and asterisks of a path, a pattern or a Python name."""
    if state.src[state.pos] not in "\\_*":
        return False
    start = max(state.pos - _LONGEST_WORD, 0)
    around = _LITERAL.finditer(state.src, start, min(state.pos + _LONGEST_WORD, state.posMax))
    end = next((found.end() for found in around if found.start() <= state.pos < found.end()), None)
    if end is None:
        return False
    state.pending += "" if silent else state.src[state.pos : end]
    state.pos = end
    return True


def cells_in(row: str) -> int:
    """How many cells a table row has in the source. The parser drops those that the header has no column for."""
    return len(re.split(r"(?<!\\)\|", row.lstrip("> \t").rstrip().removeprefix("|").removesuffix("|")))


def is_arithmetic(emphasis: Node) -> bool:
    """Whether the asterisks are those of 2*3*4 or (a+b)*c*d."""
    before, after = emphasis.previous_sibling, emphasis.next_sibling
    if not (before and after and before.type == after.type == "text"):
        return False
    return re.fullmatch(r"[\w)][\w(]", before.content[-1:] + after.content[:1], re.ASCII) is not None
