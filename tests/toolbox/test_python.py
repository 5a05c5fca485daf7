"""A model's code, in its sandbox."""

import io
import sys

import pytest
from support import act, final

from footwork import Agent, Hooks, SetupError, tool
from footwork.models import Scripted
from footwork.runtime.tool_sources import load_tools
from footwork.toolbox import python_tool
from footwork.views.trace import Trace


@tool(read_only=True)
def orders(customer: str) -> list[dict]:
    """List a customer's orders."""
    return [{"total": 12.5, "card": "4111"}, {"total": 30, "card": "4111"}] if customer == "Ada" else []


def called(code, **options):
    refund = tool(lambda: pytest.fail("it ran"), name="refund")
    secret = tool(lambda: pytest.fail("it ran"), name="secret", read_only=True, approval=True)
    tools = [python_tool(seconds=0.5, megabytes=20), orders, refund, secret]
    return Agent(Scripted([act("python", code=code), final()]), tools, **options).run("Go.").calls[0]


def test_code_works_on_the_results_of_look_ups():
    call = called('rows = orders("Ada")\nprint(len(rows))\nsum(row["total"] for row in rows)')
    assert (call.status, call.result) == ("ok", "2\n42.5")


@pytest.mark.parametrize(
    "code",
    [
        "refund()",
        "secret()",
        'python("1")',
        'orders("Ada", 2)',
        'open("pyproject.toml").read()',
        "import socket",
        "while True: pass",
        '"x" * 10**9',
        "1 +",
    ],
)
def test_what_it_may_not_do_is_an_error_for_the_model(code):
    assert called(code).status == "failed"


def test_hooks_see_the_calls_that_code_makes():
    class Redact(Hooks):
        def after_call(self, call, context):
            return call.result.replace("4111", "none") if call.name == "orders" else None

    assert called('orders("Ada")[0]["card"][::-1]', hooks=[Redact()]).result == "enon"


def test_the_trace_shows_code_as_lines():
    called("for at in range(2):\n    print(at)", watch=Trace(screen := io.StringIO()))
    assert "| for at in range(2):\n" in screen.getvalue() and "|     print(at)\n" in screen.getvalue()


@pytest.mark.parametrize(("result", "seen"), [("12E3", "'12E3'"), ("1.10", "'1.10'"), (1.5, "1.5")])
def test_a_result_reaches_the_code_unchanged(result, seen):
    tools = [python_tool(), tool(lambda: result, name="look", read_only=True)]
    run = Agent(Scripted([act("python", code="repr(look())"), final()]), tools).run("Go.")
    assert run.calls[0].result == seen


def test_naming_the_tool_without_its_extra_is_a_mistake_in_the_set_up(monkeypatch):
    monkeypatch.setitem(sys.modules, "pydantic_monty", None)
    with pytest.raises(SetupError, match=r"footwork\[python\]"):
        load_tools("python")


@pytest.mark.parametrize("limit", [{"seconds": "5"}, {"seconds": True}, {"megabytes": float("inf")}, {"megabytes": 0}])
def test_a_limit_must_be_a_number_in_range(limit):
    with pytest.raises(SetupError, match=f"^{min(limit)} must be"):
        python_tool(**limit)
