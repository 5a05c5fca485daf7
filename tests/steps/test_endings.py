"""A miss never looks like a success."""

import pytest
from standins.scribe import Scribe, document, plan
from support import act, final

from footwork import Agent, tool
from footwork.models import Scripted

FIND = 'Call: find_customer {"name": "Ada"}'


def test_common_knowledge_needs_no_call(shop):
    run = shop.run("Seconds in a day?", "Answer in English: 86400.")
    assert (run.outcome, run.answer, run.calls) == ("completed", "86400.", [])


def test_an_order_that_was_never_tried_cannot_be_reported_as_done(shop):
    lines = ("Answer in English: Refunded!", "Ask in English: How much?")
    run = shop.run("Refund C17.", *lines, actions="refund")
    assert (run.outcome, run.answer, shop.model.barred) == ("asked", "How much?", [lines[0]])


def test_the_record_reports_a_failed_action_whatever_the_model_says(shop):
    lines = ('Call: refund {"customer_id": "C17", "amount": 5000}', "Answer in Chinese: 超过了上限。")
    run = shop.run("给 C17 退 5000", *lines, actions="refund", language="Chinese")
    assert (run.status, run.outcome) == ("done", "gave_up")
    assert run.answer.startswith("未执行：refund") and "over the limit" in run.answer and run.effects == []
    assert "未执行：refund" in shop.model.requests[-1].prefill  # So that the model does not go on to claim it.


def test_an_action_whose_last_call_failed_is_not_done(shop):
    calls = [
        f'Call: refund {{"customer_id": "{who}", "amount": {amount}}}' for who, amount in (("C17", 20), ("C18", 2000))
    ]
    run = shop.run(
        "Refund C17 20 and C18 2000.", *calls, "Answer in English: Sorry.", actions="refund", approve="marked"
    )
    assert run.outcome == "gave_up" and "over the limit" in run.answer


def test_an_answer_after_calls_that_were_all_sent_back_is_a_miss(shop):
    calls = [FIND.replace("Ada", code) for code in ("C98", "C99")]
    assert shop.run("Does she owe us?", *calls, "Answer in English: No.").outcome == "gave_up"


def test_an_agent_that_gave_up_fails_its_callers_call(shop):
    child = Agent(Scribe(*plan(actions="a tool that I lack"), "Decline in English: I cannot."), shop.tools)
    parent = Agent(Scripted([act("clerk", task="Close the shop."), final()]), [child.as_tool("clerk", "Ask a clerk.")])
    [call] = parent.run("Go").calls
    assert call.status == "failed" and "I cannot." in call.result


def test_an_action_that_is_no_tool_is_declined(shop):
    run = shop.run("Close the shop.", "Decline in English: I cannot.", actions="a tool that I lack")
    assert (run.outcome, run.answer, run.calls) == ("gave_up", "I cannot.", [])


def test_a_figure_that_is_in_no_result_is_sent_back_once_and_then_marked(shop):
    wrong = "Answer in English: She owes 940."
    run = shop.run("What does Ada owe?", FIND, wrong, 'Call: find_customer {"name": "Bo"}', wrong)
    assert (run.outcome, run.answer) == ("gave_up", "She owes 940.\n\nNot found in any result: 940")


def test_a_figure_is_not_shown_at_all_if_no_call_worked(shop):
    wrong = "Answer in English: She owes 940."
    calls = [FIND.replace("Ada", code) for code in ("C98", "C99")]
    run = shop.run("What does she owe?", *calls, wrong, wrong)
    assert (run.outcome, run.answer) == ("gave_up", "I could not finish the task. There are no results yet.")


def test_a_simple_sum_of_known_figures_stands(shop):
    run = shop.run("What would Ada owe after paying 50?", FIND, "Answer in English: 136.50.")
    assert run.outcome == "completed"


def test_a_wrong_sum_in_a_thought_does_not_stay_in_the_record(shop):
    lines = (FIND, "Thought: Seven times that is 1234.5.", FIND.replace("Ada", "Bo"), "Answer in English: 186.5.")
    shop.run("What does Ada owe?", *lines)
    assert shop.model.saw("1234.5") and "1234.5" not in document(shop.model.requests[-1])


def test_a_tool_whose_brief_shows_calls_gets_a_look_before_the_model_gives_up(shop):
    find = tool(shop.tools[0], brief=lambda task: f"For example:\n{FIND.removeprefix('Call: ')}")
    model = Scribe(*plan(look_ups="nothing", actions="a tool that I lack"), FIND, "Answer in English: 186.5.")
    run = Agent(model, [find]).run("What does Ada owe?")
    assert (run.outcome, [call.name for call in run.calls]) == ("completed", ["find_customer"])


def test_a_doubt_about_looking_up_leads_to_a_look(shop):
    early = "Answer in English: Nothing."
    *opening, orders = plan(look_ups="nothing")
    model = Scribe(*opening, "Look up with: find_customer", orders, early, FIND, "Answer in English: 186.5.")
    assert Agent(model, shop.tools).run("What does Ada owe?").answer == "186.5."


def test_one_empty_search_is_not_enough_to_give_up(shop):
    early = "Answer in English: There is no such customer."
    run = shop.run("Ada Byron's debt?", FIND.replace("Ada", "Ada Byron"), early, FIND, "Answer in English: 186.5.")
    assert (run.answer, shop.model.barred) == ("186.5.", [early])


def test_a_model_that_finds_nothing_has_to_stop(shop):
    searches = [FIND.replace("Ada", name) for name in ("Al", "Bo", "Cy", "Di")]
    run = shop.run("Find him.", *searches, "Ask in English: Who?")
    assert (run.outcome, len(run.calls)) == ("asked", 3)


def test_a_run_at_its_limit_gave_up(shop):
    run = shop.run("Who is Ada?", FIND, "Answer in English: A customer.", max_steps=1)
    assert (run.status, run.outcome) == ("limit", "gave_up")


def test_an_answer_stops_before_a_second_ending(shop):
    shop.run("Hi", "Answer in English: Hello.")
    assert {"\nAnswer in English:", "\nAsk in English:", "\nDecline in English:"} <= set(shop.model.requests[-1].stop)


def searched(*queries, task="Is it all in stock?", result="Yes."):
    @tool(read_only=True)
    def stock(item: str):
        return result

    calls = [f'Call: stock {{"item": "{query}"}}' for query in queries]
    run = Agent(Scribe(*plan("stock"), *calls, "Answer in English: Yes."), [stock]).run(task)
    assert run.outcome == "completed"
    return [call.arguments["item"] for call in run.calls if call.status == "ok"]


PAGE = "Canberra is the capital of Australia, and its largest inland city."


def test_a_model_that_keeps_finding_the_same_page_has_to_answer():
    queries = ["Australia", "Australia capital", "capital city", "seat of government"]
    assert searched(*queries, task="What is the capital of Australia?", result=PAGE) == queries[:3]


@pytest.mark.parametrize(
    "things",
    [
        ["red pen", "blue pen", "ink", "胶水"],
        ["2026-03-02", "2026-03-03", "2026-03-04"],
        ["纸", "笔", "墨"],
        ["size S", "size M", "size L"],
        ["ink", "pen", "pen refill"],
        ["ink", "red on blue", "blue on red"],
    ],
)
def test_different_things_may_all_give_the_same_result(things):
    assert searched(*things) == things


@pytest.mark.parametrize(
    "things", [["2026-03-02", "2026-03-03", "2026-03-04"], ["ink", "pen", "pencil"], ["ink", "red blue", "blue red"]]
)
def test_a_query_that_only_resembles_the_last_is_another_thing(things):
    assert searched(*things, result="All through 2026 we have a red pen and blue ink.") == things


def test_each_name_that_the_user_wrote_may_give_the_same_result():
    things = ["Nova", "Nova Pro", "Nova Pro Max", "Nova Mini"]
    task = "Do we have the nova, the nova pro, the nova pro max and the nova mini?"
    assert searched(*things, task=task, result=PAGE) == things
