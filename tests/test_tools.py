import asyncio
import enum
import functools
import threading
import warnings
from dataclasses import dataclass
from typing import Annotated, Literal, Optional, TypedDict

import pydantic
import pytest
from support import act, final, prompt

from footwork import Agent, Context, SetupError, Tool, ToolError, tool
from footwork.models import Scripted


def call(function, **arguments):
    """The call that a model makes of `function` with these arguments."""
    made = Tool(function)
    run = Agent(Scripted([act(made.name, **arguments), final()]), [made]).run("go")
    assert run.status == "done"
    return run.calls[0]


class Colour(enum.Enum):
    RED = "red"
    BLUE = "blue"


@dataclass
class Point:
    x: int
    y: int = 0


class Parcel(pydantic.BaseModel):
    weight: Annotated[float, pydantic.Field(gt=0)]
    route: list[Point]


class Slot(TypedDict):
    day: Literal["mon", "tue"]
    hour: int


def test_the_schema_comes_from_hints_and_docstring():
    def paint(wall: str, colour: Colour = Colour.RED, coats: Optional[int] = None, finish: Literal["matt"] = "matt"):  # noqa: UP045
        """Paint a wall.

        Args:
            wall: Which wall.
        """

    spec = Tool(paint).spec
    assert (spec.name, spec.description, spec.required) == ("paint", "Paint a wall.", ["wall"])
    assert spec.properties["wall"] == {"type": "string", "description": "Which wall."}
    assert spec.properties["colour"] == {"type": "string", "enum": ["red", "blue"], "default": "red"}
    assert spec.properties["coats"] == {"anyOf": [{"type": "integer"}, {"type": "null"}]}


def test_arguments_arrive_as_the_hinted_types():
    def ship(parcel: Parcel, colour: Colour, at: Point, slot: Slot):
        return repr((parcel.route[0], parcel.weight, colour, at, slot))

    parcel = {"weight": "2.5", "route": [{"x": "1"}]}
    made = call(ship, parcel=parcel, colour="BLUE", at={"x": 3, "y": 4}, slot={"day": "mon", "hour": "9"})
    assert made.result == repr((Point(1), 2.5, Colour.BLUE, Point(3, 4), {"day": "mon", "hour": 9}))
    assert "$ref" not in str(Tool(ship).spec.parameters)


@pytest.mark.parametrize(
    ("hint", "given", "wanted"),
    [
        (str, "007", "007"),
        (str, '{"a": 1}', '{"a": 1}'),
        (str, 12, "12"),
        (int, "12", 12),
        (int, 12.0, 12),
        (int, str(10**30 + 1), 10**30 + 1),
        (bool, "false", False),
        (int | str, "007", "007"),
        (list[int], "[1, '2']", [1, 2]),
        (str | None, "None", "None"),
        (tuple[int, str], ["1", 2], (1, "2")),
    ],
)
def test_values_are_converted_by_the_schema_and_not_by_their_look(hint, given, wanted):
    def show(value: hint):
        return repr(value)

    assert call(show, value=given).result == repr(wanted)


@pytest.mark.parametrize(
    ("hint", "given", "told"),
    [(int, 1.5, "whole number"), (int, True, "whole number"), (float, "nan", "a number"), (Colour, "green", '"red"')],
)
def test_bad_arguments_never_reach_the_tool(hint, given, told):
    def take(value: hint):
        raise AssertionError

    made = call(take, value=given)
    assert (made.status, made.traceback) == ("failed", "")
    assert "value" in made.result and told in made.result


def test_an_untyped_parameter_warns_once_and_gets_the_value_as_it_came():
    def echo(text, times=2):
        return repr(text)

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        made = call(echo, text="0042")
        Agent(Scripted([]), [echo])
    assert made.result == "'0042'"
    assert [str(one.message).split("such as ")[1] for one in caught] == ["`text: str`.", "`times: int`."]


def test_kwargs_take_extra_arguments_and_other_tools_say_that_they_ignored_them():
    def open_ended(text: str, **kwargs):
        return kwargs

    def closed(text: str):
        return text

    assert call(open_ended, text="a", size=2).result == '{"size": 2}'
    run = Agent(Scripted([act("closed", text="a", size=2), final()]), [tool(closed, read_only=True)]).run("go")
    assert "ignored unknown arguments: size" in prompt(run.requests[-1])


def test_methods_partials_objects_and_coroutines_are_tools():
    class Till:
        def __init__(self, float_):
            self.total = float_

        def take(self, amount: int):
            return self.total + amount

        @tool(read_only=True)
        async def peek(self, scale: int, /):
            await asyncio.sleep(0)
            return self.total * scale

        def __call__(self, amount: int):
            return self.total - amount

    def fetch(page: int, key: str):
        return f"{page} {key}"

    assert call(Till(5).take, amount=2).result == "7"
    assert call(Till(5).peek, scale=2).result == "10"
    assert Till(5).peek.spec.read_only
    assert call(Till(5), amount=2).result == "3"
    assert call(functools.partial(fetch, key="k"), page=1).result == "1 k"
    assert "key" in call(functools.partial(fetch, key="k"), page=1, key="other").problem


def test_a_decorated_function_can_still_be_called():
    @tool(approval=True)
    def double(n: int) -> int:
        return 2 * n

    assert (double(4), double.__name__) == (8, "double")


def test_a_tool_from_a_json_description():
    schema = {"type": "object", "properties": {"n": {"type": "integer", "maximum": 9}}, "required": ["n"]}
    made = Tool.from_json({"type": "function", "function": {"name": "next", "parameters": schema}}, lambda n: n + 1)
    assert call(made, n="4").result == "5"
    assert "at most 9" in call(made, n=10).result


def test_a_context_parameter_is_hidden_and_names_the_call():
    def charge(amount: int, context: Context):
        return context.call_id

    made = call(charge, amount=1)
    assert made.result == made.id
    assert list(Tool(charge).spec.properties) == ["amount"]


@pytest.mark.parametrize(
    ("error", "told"),
    [
        (KeyError("oslo"), "KeyError: 'oslo'"),
        (ToolError("Name a city."), "Name a city."),
        (SystemExit(3), "SystemExit"),
    ],
)
def test_an_exception_is_a_short_result_and_its_traceback_is_kept(error, told):
    def explode():
        raise error

    made = call(explode)
    assert made.status == "failed" and told in made.result
    assert "in explode" in made.traceback and "Traceback" not in made.result


def test_a_read_only_timeout_goes_back_to_the_model():
    release = threading.Event()
    made = call(tool(lambda: release.wait(), name="stuck", read_only=True, timeout=0.05))
    release.set()
    assert "timed out after 0.05 s" in made.result


def _star(*args: int): ...
def _socket(lock: threading.Thread): ...
def _unknown(value: "Missing"): ...  # noqa: F821
def _yields():
    yield 1


@pytest.mark.parametrize(
    ("tools", "told"),
    [
        ([_star], "list"),
        ([_socket], "cannot write a Thread"),
        ([_unknown], "module level"),
        ([_yields], "yields"),
        ([lambda: 1], "name="),
        (["calculator"], "not a function"),
        ([final, final], "Two tools"),
    ],
)
@pytest.mark.filterwarnings("ignore:Tool final")
def test_what_cannot_be_a_tool_is_refused_when_the_agent_is_made(tools, told):
    with pytest.raises(SetupError, match=told):
        Agent(Scripted([]), tools)


def test_a_tool_that_changes_its_arguments_does_not_change_the_record():
    def tidy(order: dict) -> str:
        return order["items"].pop()

    assert call(tidy, order={"items": ["tea"]}).arguments == {"order": {"items": ["tea"]}}


@pytest.mark.parametrize("error", [ValueError, KeyboardInterrupt])
def test_a_traceback_starts_in_the_tool(error):
    def broken() -> str:
        raise error

    made = call(tool(broken, read_only=True))
    assert made.status == "failed" and "in broken" in made.traceback and "calling.py" not in made.traceback


def test_an_effect_that_was_interrupted_waits_for_a_person():
    def pay() -> str:
        raise KeyboardInterrupt

    assert [call.why for call in Agent(Scripted([act("pay"), final()]), [pay]).run("go").pending] == ["unknown"]


@pytest.mark.parametrize("timeout", ["5", 0])
def test_a_timeout_that_cannot_be_right_is_refused_at_once(timeout):
    with pytest.raises(SetupError, match="seconds above 0"):
        tool(print, timeout=timeout)
