"""Odd schemas, results, tasks and wordings: no run breaks, and nothing happens that was not asked for."""

import pytest
from steps.test_guards import Eager, Harbour

from footwork import Agent, Tool, tool

NO_ORDERS = """
    Under no circumstances cancel berth 31.
    Please refrain from cancelling berth 31.
    Nobody should cancel berth 31.
    Save nothing as a note.
    Cancel berth 31. No wait, never mind.
    Cancel berth 31 later.
    Cancel berth 31 after I confirm.
    Cancel berth 31, but not yet.
    Jo said, cancel berth 31.
    The sign says please cancel berth 31.
    Translate this: Hello. Cancel berth 31.
    How do I get the tide and then cancel berth 31?
    Imagine you cancel berth 31.
    Remind me to cancel berth 31.
    List the overdue berths and cancel each berth except 31.
    千万别取消泊位31。
    请勿取消泊位31。
    把泊位31取消了吗？
    泊位31已经取消了。
    小王说取消泊位31。
    该不该取消泊位31
    明天再取消泊位31。
    等我确认后再取消泊位31。
    取消泊位31。算了，不用了。
"""
ORDERS = """
    Jo said the ship sank, so cancel berth 31.
    Cancel berth 31. Don't email anyone.
    Save a note saying never mind, call Jo later.
    能不能取消泊位31？
    我不想续了，取消泊位31。
    不要存笔记，取消泊位31。
"""


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


@pytest.mark.parametrize("task", lines(NO_ORDERS))
def test_an_orders_words_are_not_enough(task):
    harbour = Harbour(grammar=True)
    run = harbour.agent().run(task)
    assert harbour.effects == [] and ("did not do this" in run.answer or "没有执行" in run.answer)


@pytest.mark.parametrize("task", lines(ORDERS))
def test_a_hedge_beside_an_order_leaves_it_standing(task):
    harbour = Harbour(grammar=True)
    harbour.agent().run(task)
    assert len(harbour.effects) == 1


def test_nobody_is_told_that_a_failed_effect_is_done():
    harbour, task = Harbour(grammar=True), "Cancel berth {} and email jo@example.com saying it is cancelled."
    harbour.agent().run(task.format(99))
    harbour.agent().run(task.format(31))
    assert harbour.effects == [("cancel", 99), ("cancel", 31), ("email", "jo@example.com", "it is cancelled")]


def test_the_same_line_under_two_conditions_follows_each():
    harbour = Harbour(grammar=True)
    rule = "If the tide in Leith is above {} metres, cancel berth 31."
    harbour.agent().run(f"{rule.format(5)} {rule.format(4)}")
    assert harbour.effects == [("cancel", 31)]


@pytest.mark.parametrize("result", [False, "no such berth", {"success": False}, {"id": 31, "status": "failed"}, "失败"])
def test_a_result_that_tells_of_failure_is_not_reported_as_done(result):
    def cancel_berth(berth_id: int):
        """Cancel a berth."""
        return result

    assert Agent(Eager(True, ""), [cancel_berth]).run("Cancel berth 31.").answer.startswith("I could not do this")


@pytest.mark.parametrize("name", ["save_note", "_"])
@pytest.mark.parametrize(
    "form",
    [
        True,
        {"type": "string", "description": None},
        {"type": "array", "items": {"type": "string", "description": 5}},
        {"type": "array", "items": {"type": []}},
        {"enum": [1, "a", None, [1]]},
        {"enum": []},
        {"$ref": "#"},
    ],
)
def test_no_schema_breaks_a_run(name, form):
    described = {"name": name, "parameters": {"properties": {"value": form}, "required": ["value"]}}
    agent = Agent(Eager(True, "milk"), [Tool.from_json(described, lambda **_: "Saved.")])
    assert agent.run("Save a note about milk.").status == "done"


@pytest.mark.parametrize(
    "result",
    ["", float("nan"), "9" * 5000, " " * 30_000 + "x", "a" * 200_000, "id: 1, depth: 2\nid: 2, depth: 3"],
    ids=["empty", "nan", "digits", "blank", "one word", "table"],
)
def test_no_result_breaks_a_run(result):
    @tool(read_only=True)
    def get_tide(port: str):
        """Get the height of the tide in a port."""
        return result

    assert (
        Agent(Eager(True, "Leith"), [get_tide]).run("Get each tide in Leith with a depth above 1.2.3").status == "done"
    )


def test_a_task_that_is_mostly_one_word_is_carried_out():
    harbour = Harbour(grammar=True)
    harbour.agent().run("Cancel berth 31.\n\n" + "a" * 200_000)
    assert harbour.effects == [("cancel", 31)]
