"""Turn "multiply it by 17" into a sum, and a sum into calls of whichever arithmetic tools there are."""

import ast
import re
from collections.abc import Iterator, Sequence
from typing import Any

from footwork.core.state import Call
from footwork.strategies.steps.catalogue import Entry
from footwork.strategies.steps.evidence import Evidence, asked, came_good, told
from footwork.strategies.steps.language import mentions, numerals, words
from footwork.strategies.steps.language.parts import SUM
from footwork.strategies.steps.language.stems import stems

_OPERATORS = {
    "+": words.any_of("add(?:ition|ing|ed)? plus sum tot combined? together", "加 之和 合计"),
    "-": words.any_of(r"subtract\w* sub minus difference take_away how_(?:much|many)_(?:more|less|\w+er)", "减 相差"),
    "*": words.any_of(
        r"multipl\w+ mul times product_of double triple twice halve half worth percent_of",
        r"乘 倍 一半 %\sof 的\s?\d+%",
    ),
    "/": words.any_of(r"divi\w+ div split average mean_of", "除 平均"),
}
_TOTAL = words.any_of("in_total total altogether in_all across_all", "一共 总共 总[价额数计和分]")
_PRICED = words.any_of("costs? pay price come_to", "多少钱 花")
_HINT = re.compile(r"(?i)calcul|comput|work out|root|squared?|power|%|percent|\d\s*[+*/×÷^]|计算|等于|平方")
_SYMBOLS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_PLAIN = str.maketrans("×x÷（）", "**/()", ",")

Operation = tuple[str, list[float]]


def is_asked_for(evidence: Evidence) -> bool:
    return bool(_written_out(evidence) or _operators(evidence))


def is_hinted_at(evidence: Evidence) -> bool:
    part = evidence.part
    return part.mood == "read" and bool(evidence.quantities(part.core) and _HINT.search(part.core))


def sum_of(evidence: Evidence) -> str | None:
    """The sum that the part asks for, if its words and the results leave no doubt."""
    if written := _written_out(evidence):
        return written
    request = mentions.QUOTED.sub("", evidence.part.request)
    if len(operators := _operators(evidence)) != 1 or (numerals.shares(request) and operators != ["*"]):
        return None
    [operator], own = operators, _own_numbers(evidence)
    stands_alone = len(own) > 1 and not words.EARLIER.search(request)
    found = [] if stands_alone else _found_numbers(evidence, operator, 2 - len(own))
    operands = found + own
    if len(operands) < 2 or (operator != "+" and len(operands) > 2 and found):
        return None
    if re.search(r"(?i)average|mean of|平均", request):
        return f"({' + '.join(operands)}) / {len(operands)}"
    taken_from = operator == "-" and re.search(r"(?i)\bfrom\b", request)
    leads = own and re.search(rf"{re.escape(own[0])} ?(?:minus|divided|减|除)", request) and found
    if leads or (taken_from and not re.search(r"(?i)\bfrom (?:it|th)", request)):
        operands.reverse()
    elif operator == "-" and not own:
        operands.sort(key=float, reverse=True)
    return f" {operator} ".join(operands)


def next_call(wanted: str, tools: Sequence[Entry], evidence: Evidence) -> tuple[Entry, dict[str, Any]] | None:
    """The next call toward the sum, or None if it is worked out or no tool can take it further."""
    done = [call for call in evidence.calls if evidence.kind(call) == "computes"]
    for entry in tools:
        if whole := next((one for one in entry.parameters if one.role == "expression"), None):
            return None if done else (entry, {whole.name: wanted})
    if re.fullmatch(r"[\d.]+(?: \+ [\d.]+){2,}", wanted):
        for entry in (entry for entry in tools if entry.parameters[0].role == "list"):
            if arguments := _arguments(entry, "+", [numerals.value(one) for one in wanted.split(" + ")]):
                return None if done else (entry, arguments)
    results = [numerals.written(told(call)) if came_good(call) else [] for call in done]
    try:
        tree = ast.parse(wanted.translate(_PLAIN), mode="eval").body
        operation = _pending(tree, (numerals.value(found[0]) for found in results))
    except (SyntaxError, ValueError, LookupError, RecursionError):
        return None
    calls = ((entry, _arguments(entry, *operation)) for entry in tools) if isinstance(operation, tuple) else ()
    return next(((entry, arguments) for entry, arguments in calls if arguments), None)


def _written_out(evidence: Evidence) -> str | None:
    core = evidence.part.core
    sums = [found.rstrip(".,") for found in SUM.findall(core) if not re.fullmatch(r"\d+(?:-\d+)+", found.rstrip(".,"))]
    is_all = len(sums) == 1 and numerals.numbers(core) == numerals.numbers(sums[0]) and not words.EARLIER.search(core)
    plain = not re.search(r"[%√!]\s*[^\s?]|[a-z][(（]|root|平方|次方|squared", core)
    return sums[0] if is_all and plain and sums[0].count("(") == sums[0].count(")") else None


def _operators(evidence: Evidence) -> list[str]:
    request = mentions.masked(evidence.part.request)
    if evidence.part.mood == "act":  # Its verb is the order's, as in "add milk".
        request = words.ACTS_IN_CHINESE.sub("", words.ACTS.sub("", evidence.part.order))
    request = mentions.FILE.sub("", words.RETELLS.sub("", words.bare(request)))
    if found := [symbol for symbol, wording in _OPERATORS.items() if wording.search(request)]:
        return found
    has_looked = any(evidence.kind(call) == "looks" for call in evidence.calls)
    if has_looked and (_TOTAL.search(request) or _PRICED.search(request)) and _own_numbers(evidence):
        return ["*"]
    return ["+"] if _TOTAL.search(request) and evidence.part.mood != "act" else []


def _own_numbers(evidence: Evidence) -> list[str]:
    """The part's numbers that no look-up has used."""
    request = mentions.QUOTED.sub("", evidence.part.request)
    used = numerals.written(" ".join(asked(call) for call in evidence.calls if evidence.kind(call) == "looks"))
    plain = numerals.PERCENT.sub(lambda found: numerals.shares(found[0])[0], request)
    counted = re.sub(r"(?i)\bthe (?:two|three)\b|[这那][两三]|两[个者]", "", plain)
    return [number for number in evidence.quantities(counted) if number not in used]


def _found_numbers(evidence: Evidence, operator: str, least: int) -> list[str]:
    """The figures that the part builds on: from its own look-ups, else from as many steps back as it takes."""
    found: list[str] = []
    steps = [step for step in evidence.steps if any(call in evidence.finds for call in step.calls)]
    steps = [step for step in steps if step not in evidence.tries or evidence.kind(step.calls[0]) == "looks"]
    task, wanted, on_topic = evidence.state.turn.task, stems(evidence.part.request), False
    for step in reversed(steps):
        calls = [call for call in step.calls if came_good(call)]
        these = [n for call in calls for n in evidence.figures(call, f"{step.part} {evidence.part.request}")]
        if len(these) > len(calls) and operator != "+":
            these = [n for call in calls for n in evidence.figures(call, step.part or task)]
        if len(these) < least and step is steps[0] and not found:
            these = [n for call in calls for n in evidence.figures(call, "")]
        # Once a result has spoken of what is asked, a figure for something else is no use.
        speaks = any(wanted & stems(told(call)) - stems(asked(call)) for call in calls)
        if on_topic and not speaks and step in evidence.tries:
            continue
        on_topic = on_topic or speaks
        if len(found := these + found) >= max(least, 1):
            break
    return found


def _pending(node: ast.expr, results: Iterator[float]) -> Operation | float:
    """The first operation of a sum that has no result yet, or else the sum's value."""
    if not isinstance(node, ast.BinOp):
        return numerals.value(ast.unparse(node))
    operands: list[float] = []
    for side in (node.left, node.right):
        if isinstance(operand := _pending(side, results), tuple):
            return operand
        operands.append(operand)
    return next(results, (_SYMBOLS[type(node.op)], operands))


def _arguments(entry: Entry, operator: str, operands: list[float]) -> dict[str, Any] | None:
    arguments: dict[str, Any] = {}
    for one in entry.parameters:
        for option in one.form.get("enum", []):
            if option == operator or _OPERATORS[operator].search(str(option)):
                arguments[one.name] = option
    if not arguments and not _OPERATORS[operator].search(entry.gist):
        return None
    slots = [one for one in entry.parameters if one.required and one.role != "choice"]
    if [one.role for one in slots] == ["list"]:
        return {slots[0].name: operands} | arguments
    if not len(slots) == len(operands) == 2:
        return None
    return {one.name: number for one, number in zip(slots, operands, strict=True)} | arguments


def spelt_out(call: Call, entry: Entry) -> str | None:
    """The sum that a call did, as people write it."""
    values = [one for value in call.arguments.values() for one in (value if isinstance(value, list) else [value])]
    texts = [value for value in values if isinstance(value, str)]
    if len(values) == len(texts) == 1:
        return texts[0]
    named = " ".join(texts) or entry.name.replace("_", " ")
    symbols = [symbol for symbol, wording in _OPERATORS.items() if symbol == named or wording.search(named)]
    numbers = [numerals.show(value) for value in values if isinstance(value, int | float)]
    return f" {symbols[0]} ".join(numbers) if len(symbols) == 1 and len(numbers) > 1 else None
