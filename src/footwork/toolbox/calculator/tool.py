"""The calculator: a small grammar of its own, so that a model's text is never run as code."""

import inspect
import math
import operator
from collections import deque
from collections.abc import Callable
from fractions import Fraction

from footwork.core.errors import ToolError
from footwork.core.tools import tool
from footwork.toolbox.calculator.rationals import SHOWN_DIGITS, Arithmetic, factorial, round_half_up, show
from footwork.toolbox.calculator.tokens import is_number, tokenize

MAX_LENGTH = 2000
MAX_DEPTH = 50
_PRECISION = 100
_HINT = "Use only numbers and operators, as in (2 + 3) * 4."
_SUMS = {"+": operator.add, "-": operator.sub}
_PRODUCTS = {"*": operator.mul, "/": operator.truediv, "//": operator.floordiv, "mod": operator.mod}


@tool(read_only=True)
def calculator(expression: str) -> str:
    """Calculate an arithmetic expression."""
    if len(expression) > MAX_LENGTH:
        raise ToolError(f"The expression is over the limit of {MAX_LENGTH} characters. Calculate it in parts.")
    tokens = tokenize(expression)
    try:
        arithmetic = Arithmetic(_PRECISION)
        value = _Reader(tokens, arithmetic).read()
        if arithmetic.rounded:
            value = _settled(value, _Reader(tokens, Arithmetic(2 * _PRECISION)).read())
    except ZeroDivisionError:
        raise ToolError("Division by zero is undefined.") from None
    return show(value, arithmetic.rounded)


def _settled(coarse: Fraction, fine: Fraction) -> Fraction:
    """The value on which two precisions agree. What shrinks with precision, as sqrt(2)^2 - 2 does, is zero."""
    if abs(coarse - fine) * 10**SHOWN_DIGITS <= abs(fine):
        return fine
    if abs(fine) * 10**SHOWN_DIGITS < abs(coarse) < 1:
        return Fraction(0)
    raise ToolError("The result would be lost in rounding. Simplify the expression.")


class _Percentage(Fraction):
    """A value that is written as a bare percentage. Any arithmetic on it gives a plain fraction."""


class _Reader:
    """Recursive descent that calculates as it reads. Each method binds tighter than the one before."""

    def __init__(self, tokens: list[str], arithmetic: Arithmetic) -> None:
        self._tokens = deque(tokens)
        self._arithmetic = arithmetic
        self._depth = 0
        self._constants = {"pi": arithmetic.pi, "e": arithmetic.e}
        self._functions: dict[str, Callable[..., Fraction | int]] = {
            "sqrt": arithmetic.sqrt,
            "abs": abs,
            "round": round_half_up,
            "floor": math.floor,
            "ceil": math.ceil,
            "min": lambda *values: min(values),
            "max": lambda *values: max(values),
            "sum": lambda *values: sum(values),
            "pow": arithmetic.power,
            "factorial": factorial,
            "exp": arithmetic.exp,
            "ln": arithmetic.ln,
            "log": arithmetic.log,
            "log2": arithmetic.log2,
            "log10": arithmetic.log10,
        }

    def read(self) -> Fraction:
        value = self._sum()
        if self._tokens:
            raise self._unexpected()
        return value

    def _sum(self) -> Fraction:
        value = self._product()
        of_one = isinstance(value, _Percentage) or value == 1  # Both readings agree on 1 + 5%, and on 20% + 5%.
        while sign := self._take(*_SUMS):
            term = self._product()
            if isinstance(term, _Percentage) and not of_one:
                whole, rate = (show(one, self._arithmetic.rounded).split()[0] for one in (value, term * 100))
                raise ToolError(
                    f"{whole} {sign} {rate}% can be read in two ways. For {rate}% of {whole}, write "
                    f"{whole} * (1 {sign} {rate}%). For hundredths, write {whole} {sign} {rate} / 100."
                )
            of_one = of_one and isinstance(term, _Percentage)
            value = self._arithmetic.bounded(_SUMS[sign](value, term))
        return value

    def _product(self) -> Fraction:
        value = self._signed()
        while sign := self._take(*_PRODUCTS):
            value = self._arithmetic.bounded(Fraction(_PRODUCTS[sign](value, self._signed())))
        return value

    def _signed(self) -> Fraction:
        # Every kind of nesting passes through here.
        if self._depth > MAX_DEPTH:
            raise ToolError(f"The expression nests over the limit of {MAX_DEPTH} levels. Calculate it in parts.")
        self._depth += 1
        if self._take("-"):
            value = self._signed()
            value = type(value)(-value)
        elif self._take("+"):
            value = self._signed()
        elif self._take("√"):
            value = self._arithmetic.sqrt(self._signed())
        else:
            value = self._power()
        self._depth -= 1
        return value

    def _power(self) -> Fraction:
        value = self._operand()
        if self._take("!"):
            value = self._arithmetic.bounded(factorial(value))
        if self._take("%"):
            value = _Percentage(value / 100)
        return self._arithmetic.power(value, self._signed()) if self._take("^") else value

    def _operand(self) -> Fraction:
        if self._tokens and is_number(self._tokens[0]):
            return self._arithmetic.number(self._tokens.popleft())
        if name := self._take(*self._constants):
            return self._constants[name]()
        if name := self._take(*self._functions):
            return self._call(name)
        self._expect("(")
        value = self._sum()
        self._expect(")")
        return value

    def _call(self, name: str) -> Fraction:
        self._expect("(")
        arguments = [self._sum()]
        while self._take(","):
            arguments.append(self._sum())
        self._expect(")")
        function = self._functions[name]
        signature = inspect.signature(function)
        try:
            signature.bind(*arguments)
        except TypeError:
            raise ToolError(f"Write it as {name}({', '.join(signature.parameters)}).") from None
        return self._arithmetic.bounded(Fraction(function(*arguments)))

    def _take(self, *wanted: str) -> str | None:
        return self._tokens.popleft() if self._tokens and self._tokens[0] in wanted else None

    def _expect(self, wanted: str) -> None:
        if not self._take(wanted):
            raise self._unexpected()

    def _unexpected(self) -> ToolError:
        if not self._tokens:
            return ToolError(f"The expression ends too soon: a number or a ')' is missing. {_HINT}")
        token = self._tokens.popleft()
        known = token in self._functions or token in self._constants
        if token.isidentifier() and not known and self._take("("):
            return ToolError(f"There is no function {token[:20]!r}. Use one of: {', '.join(self._functions)}.")
        if known or token == "(" or is_number(token):
            return ToolError(f"An operator such as * is missing before {token[:20]!r}.")
        return ToolError(f"Unexpected {token[:20]!r}. {_HINT}")
