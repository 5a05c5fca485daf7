import contextlib
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from footwork import ToolError
from footwork.toolbox import calculator

generated = settings(deadline=None, database=None, suppress_health_check=list(HealthCheck))

ANSWERS = {
    "12345 × 6789": "83810205",
    "0.1 + 0.2": "0.3",
    "1/3 * 3": "1",
    "1/1024": "0.0009765625",
    "2**200": str(2**200),
    "10^30 + 0.5": f"{10**30}.5",
    "2^3^2": "512",
    "-2^2": "-4",
    "2^-2": "0.25",
    "0^0": "1",
    "(-1)^(10^100)": "1",
    "-7 // 2": "-4",
    "10 % 3": "1",
    "10 % -3": "-2",
    "50% - 3": "-2.5",
    "15% of 200": "30",
    "100 * (1 + 5%)^2": "110.25",
    "（１２＋３）÷５＝？": "3",
    "3x4 X 2 =": "24",
    "2 x -3": "-6",
    "1,234,567.5 * 2": "2469135",
    "sqrt(1,000,000)": "1000",
    "max(100,200,300)": "300",
    "min(3, abs(-2), 5)": "2",
    "5² + √16": "29",
    "1.5e3": "1500",
    "20!": "2432902008176640000",
    "round(2.5) + round(2.345, 2)": "5.35",
    "floor(-1.5) + ceil(1.2)": "0",
    "(-8)^(1/3)": "-2",
    "math.sqrt(0.25)": "0.5",
    "log10(1000) + log(8, 2)": "6",
    "2/3": "0.66666666666666666667 (rounded)",
    "10^25/3": "3333333333333333333333333.33333333333333333333 (rounded)",
    "sqrt(2)": "1.4142135623730950488 (rounded)",
    "sqrt(2) * 10^50": "1.4142135623730950488e+50 (rounded)",
    "sqrt(2)^2 - 2": "0 (rounded)",
    "pi": "3.1415926535897932385 (rounded)",
    "(1 + 10^-300)^(10^300)": "2.7182818284590452354 (rounded)",
}

REFUSALS = {
    "1/0": "Division by zero",
    "5 % (2 - 2)": "Division by zero",
    "0^-1": "Division by zero",
    "sqrt(-1)": "not a real number",
    "ln(0)": "above zero",
    "9^9^9": "limit of 4000 digits",
    "0.1^(10^9)": "limit of 4000 digits",
    "1e999999999": "limit of 4000 digits",
    "10^3000 * 10^3000": "limit of 4000 digits",
    "99999999!": "limit of 4000 digits",
    "round(1, 10^9)": "up to 4000",
    "(" * 500 + "1" + ")" * 500: "limit of 50 levels",
    "-" * 500 + "1": "limit of 50 levels",
    "1+" * 2000 + "1": "limit of 2000 characters",
    "": "ends too soon",
    "(1 + 2": "ends too soon",
    "2 (3)": "operator such as * is missing",
    "2x + 3": "Unexpected 'x'",
    "0x10": "Unexpected 'x10'",
    "1,5 + 2": "Unexpected ','",
    "max(1,000, 2)": "one number or several",
    "log(100)": "log(value, base)",
    "open('file')": "no function 'open'",
}


@pytest.mark.parametrize("expression", ANSWERS)
def test_answers(expression):
    assert calculator(expression) == ANSWERS[expression]


@pytest.mark.parametrize("expression", REFUSALS, ids=lambda expression: expression[:20])
def test_refusals_say_what_to_fix(expression):
    with pytest.raises(ToolError, match=re.escape(REFUSALS[expression])):
        calculator(expression)


@generated
@given(st.integers(), st.integers(), st.integers(1))
def test_integers_agree_with_python(a, b, c):
    assert calculator(f"{a:,} * {b} - {a} // {c} + {b} % {c}") == str(a * b - a // c + b % c)


@generated
@given(st.lists(st.sampled_from([*"0129.,+-*/^%!()ex ²√", "sqrt(", "log(", "round(", "pi", "999"]), max_size=12))
def test_any_input_gives_a_number_or_a_tool_error(pieces):
    with contextlib.suppress(ToolError):
        assert re.fullmatch(r"-?[\d.]+(e[-+]\d+)?( \(rounded\))?", calculator("".join(pieces)))


@pytest.mark.parametrize("expression", ["200 + 10%", "80-25%", "200-10%-5%", "2 * (50 + -(10%))", "10%-3"])
def test_a_percentage_with_two_readings_is_refused(expression):
    with pytest.raises(ToolError, match=r"(?i)write"):
        calculator(expression)


@pytest.mark.parametrize(
    ("expression", "value"), [("20%-5%", "0.15"), ("1 + 5% + 3%", "1.08"), ("200 + 10% of 50", "205")]
)
def test_a_percentage_with_one_reading_is_calculated(expression, value):
    assert calculator(expression) == value
