"""The model is told what the function takes, the function gets what the model wrote, and the model what it returned."""

import asyncio
import datetime
import enum
import inspect
import json
import sqlite3
from collections import namedtuple
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Literal, NotRequired, TypedDict, Unpack

import jsonschema
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel, ConfigDict, Field
from pydantic_core import to_jsonable_python
from support import act, final

from footwork import Agent, Retry, SetupError, Tool, ToolError, tool
from footwork.models import Scripted


def call(function, written="{}", **options):
    """The call that comes of arguments as a model wrote them."""
    one = tool(function, name="it", **options)
    return Agent(Scripted([f"Action: it\nAction Input: {written}", final()]), [one]).run("Go.").calls[0]


class Size(enum.Enum):
    SMALL = "s"
    LARGE = "l"


@dataclass
class Point:
    x: int
    label: str | None = None


class Card(BaseModel):
    number: str


class Transfer(BaseModel):
    model_config = ConfigDict(strict=True)
    number: str
    day: datetime.date


SIMPLE = [
    (int, st.integers()),
    (float, st.floats(allow_nan=False, allow_infinity=False)),
    (bool, st.booleans()),
    (str, st.text() | st.sampled_from(["007", "2.10", "null", "true", "[1]", "C:\\new\\tax.txt", "a\nb", "“引”"])),
    (datetime.date, st.dates()),
    (Decimal, st.decimals(-(10**20), 10**20, places=9)),
    (Size, st.sampled_from(Size)),
    (Literal["1", "two"], st.sampled_from(["1", "two"])),
    (int | str, st.integers() | st.from_regex(r"[0-9]{1,4}", fullmatch=True)),
    (Point, st.builds(Point, st.integers(), st.none() | st.text())),
    (Card | Transfer, st.builds(Card) | st.builds(Transfer)),
]


def _nested(kinds):
    return st.one_of(
        kinds.map(lambda kind: (list[kind[0]], st.lists(kind[1], max_size=3))),
        kinds.map(lambda kind: (dict[str, kind[0]], st.dictionaries(st.text(max_size=5), kind[1], max_size=3))),
        kinds.map(lambda kind: (tuple[kind[0], int], st.tuples(kind[1], st.integers()))),
        kinds.map(lambda kind: (Annotated[kind[0], "a note"], kind[1])),
        # A model's "null" for an optional text is taken as it was written, so any value may stand beside None.
        kinds.map(lambda kind: (kind[0] | None, st.none() | kind[1])),
    )


KINDS = st.recursive(st.sampled_from(SIMPLE), _nested, max_leaves=4)


@given(st.lists(KINDS, min_size=1, max_size=3), st.data())
@settings(max_examples=150, deadline=None, derandomize=True, database=None)
def test_any_value_of_any_signature_crosses_intact(kinds, data):
    values = {f"p{at}": data.draw(examples) for at, (_, examples) in enumerate(kinds)}
    received = []

    def echo(**named):
        received.append(named)
        return named

    named = zip(values, kinds, strict=True)
    parameters = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=kind[0]) for name, kind in named]
    echo.__signature__ = inspect.Signature(parameters)
    plain = to_jsonable_python(values)
    jsonschema.validate(plain, tool(echo).spec.parameters)
    made = call(echo, json.dumps(plain, ensure_ascii=False))
    assert repr(received) == repr([values]), made.result
    assert json.loads(made.result) == plain


class Options(TypedDict):
    city: "str"
    days: "NotRequired[int]"


def test_the_model_is_told_what_the_function_says():
    def forecast(unit: Annotated[str, "C or F"], hours: int = Field(3, ge=1), **options: Unpack[Options]):
        """Args:
            hours: How far ahead.

        Never call this twice in a minute.
        """
        return [unit, hours, options]

    spec = tool(forecast).spec
    assert spec.description == "Never call this twice in a minute."
    assert spec.parameters["required"] == ["unit", "city"]
    assert spec.properties["unit"]["description"] == "C or F"
    assert spec.properties["hours"] == {"type": "integer", "minimum": 1, "default": 3, "description": "How far ahead."}
    assert call(forecast, '{"unit": "C", "city": "Oslo"}').result == '["C", 3, {"city": "Oslo"}]'


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("2.10", "2.10"),
        ("+15550113", "+15550113"),
        ("1e3", "1e3"),
        ("1234567890.123456789", "1234567890.123456789"),
        (r'"C:\notes\tax.txt"', r"C:\notes\tax.txt"),
        (r'"Q:\nWhat now?"', "Q:\nWhat now?"),
    ],
)
def test_text_arrives_as_it_was_written(written, text):
    def echo(text: str):
        return text

    assert call(echo, f'{{"text": {written}}}').result == text


@pytest.mark.parametrize("written", ["20310314", '"20310314"'])
def test_a_date_is_never_read_as_seconds(written):
    def book(day: datetime.date):
        return day

    assert "2031-03-14" in call(book, f'{{"day": {written}}}').result


@pytest.mark.parametrize(
    ("schema", "fits", "does_not"),
    [
        ({"properties": {"a": {"type": "object", "properties": {}}}}, {"a": {"any": 1}}, {"a": 1}),
        ({"oneOf": [{"properties": {name: {"type": "integer"}}, "required": [name]} for name in "ab"]}, {"b": 1}, {}),
        (
            {"properties": {"a": {"anyOf": [{"enum": ["x"]}]}, "b": {"$ref": "#/properties/a/anyOf/0"}}},
            {"b": "x"},
            {"b": "y"},
        ),
        ({"properties": {"a": {"type": "array", "uniqueItems": True}}}, {"a": [1, 2]}, {"a": [1, 1]}),
    ],
)
def test_a_schema_from_elsewhere_holds_whole(schema, fits, does_not):
    echo = Tool.from_json({"name": "it", "parameters": {"type": "object"} | schema}, lambda **named: named)
    assert json.loads(call(echo, json.dumps(fits)).result) == fits
    assert call(echo, json.dumps(does_not)).status == "failed"


class Plain:
    def __init__(self):
        self.total, self._secret = 3, "hidden"


def _row():
    db = sqlite3.connect(":memory:")
    db.row_factory = sqlite3.Row
    try:
        return db.execute("select 1 as id").fetchall()
    finally:
        db.close()


async def _lazily():
    yield 1


@pytest.mark.parametrize(
    ("make", "result"),
    [
        (lambda: {"name": "logo", "data": b"\xff\xfe"}, {"name": "logo", "data": "__4="}),
        (lambda: np.arange(2000), list(range(2000))),
        (lambda: map(str, [1, 2]), ["1", "2"]),
        (lambda: _lazily(), [1]),
        (lambda: Plain(), {"total": 3}),
        (_row, [{"id": 1}]),
        (lambda: [namedtuple("Row", "id")(1)], [{"id": 1}]),
    ],
)
def test_a_result_reaches_the_model_whole(make, result):
    assert json.loads(call(make).result) == result


def test_the_model_is_told_the_real_error():
    class Odd(Exception):
        def __str__(self):
            return 7

    async def fail():
        raise KeyError("no such order")

    async def in_a_group():
        async with asyncio.TaskGroup() as group:
            group.create_task(fail())

    def oddly():
        raise Odd(404)

    assert "no such order" in call(in_a_group).result
    assert call(oddly).result == "Error: Odd: 404"


def test_a_tool_can_ask_the_model_to_try_again():
    def book(day: str):
        if day == "Sunday":
            raise Retry("We are closed on Sunday.")

    run = Agent(Scripted([act("book", day="Sunday"), act("book", day="Monday"), final()]), [book]).run("Book.")
    assert "We are closed on Sunday.\nNothing was done." in run.requests[1].messages[-1].text
    assert [one.status for one in run.calls] == ["failed", "ok"]


@pytest.mark.parametrize(
    ("errors", "status", "left"),
    [([OSError(), TimeoutError()], "ok", 0), ([OSError()] * 4, "failed", 1), ([ToolError("No.")] * 2, "failed", 1)],
)
def test_a_read_only_tool_is_tried_again_after_a_passing_fault(errors, status, left):
    def fetch():
        if errors:
            raise errors.pop()

    assert (call(fetch, read_only=True, retries=2).status, len(errors)) == (status, left)


def test_a_tool_with_effects_takes_no_retries():
    with pytest.raises(SetupError, match="could repeat an effect"):
        call(lambda: None, retries=1)
