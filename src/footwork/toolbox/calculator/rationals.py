"""Arithmetic on fractions: exact wherever it can be, bounded in size, and honest about rounding."""

import math
from decimal import Context, Decimal, Inexact
from fractions import Fraction

from footwork.core.errors import ToolError

MAX_DIGITS = 4000
SHOWN_DIGITS = 20
_CEILING = 10**MAX_DIGITS


class Arithmetic:
    """The operations that may have to round, to `precision` digits. `rounded` tells whether any did."""

    def __init__(self, precision: int) -> None:
        self._context = Context(prec=precision)
        self.rounded = False

    def bounded(self, value: Fraction) -> Fraction:
        """`value`, small enough that the next operation on it is quick."""
        if max(abs(value.numerator), value.denominator) < _CEILING:
            return value
        if abs(_magnitude(value)) >= MAX_DIGITS - 1:
            raise _too_many_digits()
        return self._approximate(self._decimal(value))

    def number(self, written: str) -> Fraction:
        if abs(int(written.partition("e")[2] or 0)) > MAX_DIGITS:
            raise _too_many_digits()
        return self.bounded(Fraction(written))

    def power(self, base: Fraction, exponent: Fraction) -> Fraction:
        if base < 0:
            if exponent.denominator % 2 == 0:
                raise ToolError("An even root of a negative number is not a real number.")
            return self.power(-base, exponent) * (-1 if exponent.numerator % 2 else 1)
        if base == 0 and exponent < 0:
            raise ZeroDivisionError
        if base in (0, 1):
            return base if exponent else Fraction(1)
        if (root := _exact_root(base, exponent.denominator)) is not None:
            digits_per_factor = Fraction(math.log10(max(root.numerator, root.denominator)))
            if abs(exponent.numerator) * digits_per_factor <= MAX_DIGITS:
                return self.bounded(root**exponent.numerator)
        return self.exp(self.ln(base) * exponent)

    def sqrt(self, value: Fraction) -> Fraction:
        return self.power(value, Fraction(1, 2))

    def exp(self, value: Fraction) -> Fraction:
        if abs(value) >= MAX_DIGITS * math.log(10):
            raise _too_many_digits()
        return self._approximate(self._context.exp(self._decimal(value))) if value else Fraction(1)

    def ln(self, value: Fraction) -> Fraction:
        if value <= 0:
            raise ToolError("A logarithm needs a number above zero.")
        if abs(value - 1) < Fraction(1, 10 ** (self._context.prec // 2)):
            # So near to 1 that rounding would lose the difference; two terms of the series keep it.
            self.rounded |= value != 1
            return (value - 1) - (value - 1) ** 2 / 2
        return self._approximate(self._context.ln(self._decimal(value)))

    def log(self, value: Fraction, base: Fraction) -> Fraction:
        was_rounded = self.rounded
        result = self.ln(value) / self.ln(base)
        whole = round(result)
        if abs(whole) * max(base.numerator, base.denominator).bit_length() < 8 * MAX_DIGITS and base**whole == value:
            self.rounded = was_rounded
            return Fraction(whole)
        return result

    def log2(self, value: Fraction) -> Fraction:
        return self.log(value, Fraction(2))

    def log10(self, value: Fraction) -> Fraction:
        return self.log(value, Fraction(10))

    def e(self) -> Fraction:
        return self.exp(Fraction(1))

    def pi(self) -> Fraction:
        # The Bailey-Borwein-Plouffe series gains more than a digit with each term.
        terms = (
            Fraction(120 * k**2 + 151 * k + 47, (512 * k**4 + 1024 * k**3 + 712 * k**2 + 194 * k + 15) * 16**k)
            for k in range(self._context.prec)
        )
        return self._approximate(self._decimal(sum(terms, Fraction(0))))

    def _decimal(self, value: Fraction) -> Decimal:
        return self._context.divide(value.numerator, value.denominator)

    def _approximate(self, value: Decimal) -> Fraction:
        self.rounded = True
        return Fraction(value)


def round_half_up(value: Fraction, places: Fraction = Fraction(0)) -> Fraction:
    """Round as people do: a half goes away from zero, not to the even neighbour."""
    if places.denominator != 1 or abs(places) > MAX_DIGITS:
        raise ToolError(f"round takes a whole number of places, up to {MAX_DIGITS}, as in round(2.345, 2).")
    unit = Fraction(10) ** -int(places)
    return math.floor(abs(value) / unit + Fraction(1, 2)) * unit * (-1 if value < 0 else 1)


def factorial(value: Fraction) -> Fraction:
    if value.denominator != 1 or value < 0:
        raise ToolError("A factorial needs a whole number that is not negative.")
    if value > MAX_DIGITS:
        raise _too_many_digits()
    return Fraction(math.factorial(int(value)))


def show(value: Fraction, rounded: bool) -> str:
    """`value` in full if its digits are known and come to an end; else cut short, and marked so."""
    digits = SHOWN_DIGITS
    if not rounded:
        context = Context(prec=value.numerator.bit_length() + value.denominator.bit_length())
        whole = context.divide(value.numerator, value.denominator)
        if not context.flags[Inexact]:
            return f"{whole:f}"
        digits += max(0, whole.adjusted() + 1)
    context = Context(prec=digits)
    short = context.normalize(context.divide(value.numerator, value.denominator))
    return f"{short:{'f' if -SHOWN_DIGITS < short.adjusted() < digits else 'e'}} (rounded)"


def _exact_root(value: Fraction, degree: int) -> Fraction | None:
    above, below = _whole_root(value.numerator, degree), _whole_root(value.denominator, degree)
    return Fraction(above, below) if above and below else None


def _whole_root(number: int, degree: int) -> int | None:
    if degree >= number.bit_length():
        return 1 if number == 1 else None
    root = 1 << (number.bit_length() // degree + 1)  # Newton's method, from above.
    while (better := ((degree - 1) * root + number // root ** (degree - 1)) // degree) < root:
        root = better
    return root if root**degree == number else None


def _magnitude(value: Fraction) -> float:
    return math.log10(abs(value.numerator)) - math.log10(value.denominator)


def _too_many_digits() -> ToolError:
    return ToolError(f"A number here would pass the limit of {MAX_DIGITS} digits. Use smaller numbers.")
