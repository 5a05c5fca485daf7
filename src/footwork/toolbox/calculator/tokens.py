"""Split arithmetic, as people and models write it, into plain tokens."""

import re

from footwork.core.errors import ToolError

_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_SIGNS = str.maketrans("×✕·⋅÷−–[]", "****/--()")
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_SYNONYMS = {"**": "^", "of": "*", "π": "pi"}
# `2 x 3` is a product, but `2x + 3` is algebra and `0x10` is hexadecimal: both stay, to be refused.
_TIMES_X = re.compile(r"(?<![a-z])(?!(?<=\b0)x)x(?=\s*[\d.(]|\s+-\d|\s+[a-z])")
# `10 % 3` and `10 % -3` are remainders; `10%` and `10% - 3` are percentages.
_REMAINDER = re.compile(r"%(?=\s*(?!of\b)[\w.(√])|(?<=\s)%(?=\s*-[\d.(])")
_REMAINDER_OR_PERCENT = re.compile(r"\S%-(?![\d.]+%)[\d.(]")
_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?"
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3})+(?![0-9])(?:\.[0-9]*)?")
_TOKEN = re.compile(rf"{_NUMBER}|[a-z]+[0-9]*|\*\*|//|\S")
_TAKE_SEVERAL = {"min", "max", "sum", "round", "pow", "log"}


def tokenize(expression: str) -> list[str]:
    text = _plain(expression)
    tokens: list[str] = []
    in_arguments = [False]  # For each open parenthesis, whether a comma there separates arguments.
    position = 0
    while match := _TOKEN.search(text, position):
        if grouped := _GROUPED.match(text, match.start()):
            if not in_arguments[-1]:
                match = grouped
            elif ",0" in grouped[0] or ", " in text:
                raise ToolError(f"{grouped[0]} could be one number or several. Leave out thousands commas.")
        token, position = match[0], match.end()
        if token == "(":
            in_arguments.append(bool(tokens) and tokens[-1] in _TAKE_SEVERAL)
        elif token == ")" and len(in_arguments) > 1:
            in_arguments.pop()
        tokens.append(token.replace(",", "") if match is grouped else _SYNONYMS.get(token, token))
    return tokens


def is_number(token: str) -> bool:
    return re.fullmatch(_NUMBER, token) is not None


def _plain(expression: str) -> str:
    text = " ".join(expression.translate(_FULL_WIDTH).translate(_SIGNS).lower().split())
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", lambda raised: f"^({raised[0].translate(_SUPERSCRIPTS)})", text)
    text = text.replace("math.", "").lstrip("= ").rstrip("=?。 ")
    if _REMAINDER_OR_PERCENT.search(text):
        raise ToolError("%- could be a percentage or a remainder. Write it as 10% - 3, or as 10 mod -3.")
    return _REMAINDER.sub(" mod ", _TIMES_X.sub("*", text))
