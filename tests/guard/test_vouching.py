"""A small model's effect runs by itself only if the guard can vouch for it."""

import functools
import math
import re
from dataclasses import replace
from pathlib import Path
from typing import Literal

import pytest
from standins.scribe import Scribe, plan
from standins.small import Small
from support import act, doubts, final

from footwork import Agent, guard, tool
from footwork.core.findings import SUSPECT, WRONG
from footwork.core.wording import SENTENCES
from footwork.guard.notes import NOTES
from footwork.models import Abilities, Reply, Scripted
from footwork.toolbox import database, pdf

READY = "Your order is ready, thank you!"
NOTICE = ("post_notice", {"text": "We are closed on Monday."})


def find(name):
    return "find_customer", {"name": name}


def text(phone, message=READY):
    return "send_text", {"phone": phone, "message": message}


@pytest.mark.parametrize(
    ("task", "calls"),
    [
        ("Refund 20 on O709.", [("refund", {"order_id": "O709", "amount": 20})]),
        ("Refund 12.50 on O709.", [("refund", {"order_id": "O709", "amount": 12.5})]),
        ("Refund 20 on O709.", [find("Refund"), ("refund", {"order_id": "O709", "amount": 20})]),
        ("Refund -20 on O709.", [("refund", {"order_id": "O709", "amount": -20})]),
        ("Refund O709 - 20EUR.", [("refund", {"order_id": "O709", "amount": 20})]),
        ("给Ｏ７０９退２０元", [("refund", {"order_id": "O709", "amount": 20})]),
        ("Text Maren that her order is ready.", [find("Maren"), text("555-0114")]),
        ("短信通知林淑芬来取货", [find("林淑芬"), text("555-0133", "您的货已经备好，可以来取了。")]),
        (
            "Book C11 for 3 May 2027 at 2:00 pm.",
            [("book", {"customer_id": "C11", "day": "2027-05-03", "start": "14:00"})],
        ),
        ("Put up a notice that we are closed on Monday.", [NOTICE]),
    ],
)
def test_a_plain_order_with_the_users_own_values_runs(desk, task, calls):
    run = desk.run(task, *calls)
    assert (doubts(run), run.outcome, len(desk.effects)) == ([], "completed", 1)
    assert [(call.name, call.arguments) for call in run.effects] == calls[-1:]


@pytest.mark.parametrize(
    ("doubt", "task", "calls"),
    [
        ("one_of_several", "Text Pereira that it is ready.", [find("Pereira"), text("555-0127")]),
        ("one_of_several", "Text Maren, or is it Tomas.", [find("Maren"), find("Tomas"), text("555-0114")]),
        ("one_of_several", "Text Dev that it is ready.", [find("Dev"), text("555-0152")]),
        ("loose_search", "Text Pereira that it is ready.", [find("Tomas Pereira"), text("555-0127")]),
        (
            "loose_search",
            "Refund Blue Heron 20.",
            [
                ("list_orders", {"customer": "Blue Heron", "status": "scheduled"}),
                ("refund", {"order_id": "O737", "amount": 20}),
            ],
        ),
        ("worked_out", "Refund O709 in full.", [("refund", {"order_id": "O709", "amount": 165})]),
        ("worked_out", "Give something back on O709.", [("refund", {"order_id": "O709", "amount": 709})]),
        (
            "worked_out",
            "Book C11 for 3 May 2027.",
            [("book", {"customer_id": "C11", "day": "2027-05-03", "start": "09:00"})],
        ),
        (
            "worked_out",
            "Some loaves for C11 on 20 May 2027.",
            [("reserve", {"customer_id": "C11", "day": "2027-05-20", "count": 20})],
        ),
        (
            "worked_out",
            "Loaves for C11 on 2027-05-03, by 12.00.",
            [("reserve", {"customer_id": "C11", "day": "2027-05-03", "count": 12})],
        ),
        ("unused_figure", "Refund 30 on O709, no, 20.", [("refund", {"order_id": "O709", "amount": 30})]),
        ("unused_figure", "Book C11 for 3 May 2027 at 14:00.", [("book", {"customer_id": "C11", "day": "2027-05-03"})]),
        ("left_out", "Book C11 for 3 May 2027 at noon.", [("book", {"customer_id": "C11", "day": "2027-05-03"})]),
        ("could_be_swapped", "Merge C12 into C13.", [("merge", {"source_id": "C13", "target_id": "C12"})]),
        ("invented_figure", "Tell Maren what she owes.", [find("Maren"), text("555-0114", "You owe us 412.60 now.")]),
        ("after_a_slip", "Text Moira or Maren.", [find("Moira"), find("Maren"), text("555-0114")]),
    ],
)
def test_a_value_that_may_be_wrong_is_asked_about_and_can_be_allowed(desk, doubt, task, calls):
    run = desk.run(task, *calls)
    assert doubt in doubts(run)
    assert (run.status, desk.effects, run.effects) == ("waiting", [], [])
    assert all(one.text("en") != one.text("zh") for one in run.pending[0].doubts)
    assert (desk.decide(run, "allow").outcome, len(desk.effects)) == ("completed", 1)


@pytest.mark.parametrize("written", ["-20", "−20", "－２０", "-$20", "20k", ".20", "20%", "from 20 to -20"])
@pytest.mark.parametrize("task", ["Refund {} on O709.", "给O709退{}"])
def test_an_amount_that_lost_its_sign_or_scale_is_asked_about(desk, task, written):
    run = desk.run(task.format(written), ("refund", {"order_id": "O709", "amount": 20}))
    assert {"worked_out", "unused_figure"} & set(doubts(run)) and desk.effects == []


@pytest.mark.parametrize(
    ("kind", "doubt"), [("question", "maybe_a_question"), ("slip", "maybe_corrected"), ("stop", "not_in_plan")]
)
def test_a_text_only_call_needs_a_plain_order_too(desk, kind, doubt):
    then = ["post_notice (Put a notice on the door): changes something"] * (kind == "stop")
    run = desk.run("How might we word a notice that we are closed on Monday?", NOTICE, kind=kind, then=then)
    assert (doubts(run)[0], desk.effects) == (doubt, [])


@pytest.mark.parametrize(("lead", "doubt"), [("Act with:", "unsure_plan"), ("Call: post_notice", "unsure")])
def test_the_model_must_be_sure(desk, lead, doubt):
    class Unsure(Scribe):
        async def reply(self, request, emit):
            reply = await super().reply(request, emit)
            return replace(reply, scores=(math.log(0.5),)) if request.prefill.endswith(lead) else reply

    assert doubts(desk.run("Put up a notice that we are closed on Monday.", NOTICE, model=Unsure)) == [doubt]


@pytest.mark.parametrize(("amounts", "found"), [("20", []), ("none", ["worked_out"]), ("2", ["worked_out"])])
def test_an_amount_in_words_counts_if_a_second_reading_finds_it_too(desk, amounts, found):
    model = functools.partial(Scribe, amounts=amounts)
    call = ("reserve", {"customer_id": "C11", "day": "2027-05-03", "count": 20})
    assert doubts(desk.run("2027-05-03给C11留二十个", call, model=model)) == found
    money = ("refund", {"order_id": "O709", "amount": 20})
    assert doubts(desk.run("Twenty bad loaves on O709, refund them.", money, model=model)) == ["worked_out"]


def test_an_unmarked_tool_is_a_look_up_only_if_the_model_is_sure_that_it_changes_nothing():
    def check_out(basket: str):
        """Check out a basket."""

    class Torn(Scribe):
        async def reply(self, request, emit):
            if " changes something" in request.weigh:
                return Reply(scores=(math.log(0.4), math.log(0.6)))
            return await super().reply(request, emit)

    lines = [*plan("check_out"), "Act with: nothing", 'Call: check_out {"basket": "mine"}']
    assert "not_in_plan" in doubts(Agent(Torn(*lines), [check_out]).run("What is in mine?"))


@pytest.mark.parametrize("strategy", ["react", "native"])
def test_the_guard_holds_and_sends_back_under_any_strategy(desk, strategy):
    replies = [act("send_text", phone="555-1234", message=READY), act("find_customer", name="Pereira")]
    replies += [act("send_text", phone="555-0127", message=READY), final("Texted 555-9999."), final("Texted.")]
    agent = Agent(Small(replies), desk.tools, strategy=strategy)
    run = agent.run("Text Pereira that it is ready.")
    assert ([call.status for call in run.calls], doubts(run)) == (
        ["refused", "ok", "held"],
        ["one_of_several", "no_evidence"],
    )
    agent.decide(run.id, run.pending[0].id, "allow")
    assert agent.resume(run.id).answer == "Texted."


class Scoring(Small):
    """Under `react`, and able to say how likely a request is to be an order."""

    async def open(self):
        return Abilities(small=True, grammar=True)

    async def reply(self, request, emit):
        if request.weigh:
            return Reply(scores=tuple(0.0 if option == " order" else -9.0 for option in request.weigh))
        return await super().reply(replace(request, position=request.position - 1), emit)


@pytest.mark.parametrize("has_read", [False, True])
def test_with_no_plan_only_a_text_written_before_any_result_is_vouched_for(desk, has_read):
    replies = [act("find_customer", name="Dev")] * has_read + [act(NOTICE[0], **NOTICE[1]), final()]
    run = Agent(Scoring(replies), desk.tools, strategy="react").run("Put up a notice that Dev is closed on Monday.")
    assert doubts(run) == ["no_evidence"] * has_read


@pytest.mark.parametrize(
    ("model", "marking", "approve", "waits"),
    [
        (Small, {}, "auto", True),
        (Small, {}, "marked", False),
        (Small, {"approval": False}, "auto", False),
        (Small, {"approval": False}, "effects", False),
        (Small, {"additive": True}, "auto", False),
        (Small, {"additive": True}, "effects", True),
        (Small, {"approval": lambda amount: amount > 100}, "auto", True),
        (Scripted, {}, "auto", False),
        (Scripted, {"approval": True}, "auto", True),
    ],
)
def test_who_is_asked_about(model, marking, approve, waits):
    pay = tool(lambda amount: "paid", name="pay", **marking)
    run = Agent(model([act("pay", amount=5), final()]), [pay], approve=approve).run("Pay.")
    assert bool(run.pending) == waits


def test_the_additive_built_in_tools_are_not_asked_about(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = Agent(Small([act("pdf", text="Hi"), act("database", text="Hi"), final()]), [pdf, database]).run("Save it.")
    assert [call.name for call in run.effects] == ["pdf", "database"]


def test_a_person_may_allow_an_effect_that_has_just_failed():
    attempts = []

    def send(to: str):
        attempts.append(to)
        raise ValueError("The line is busy.")

    agent = Agent(Small([act("send", to="Ada"), act("send", to="Ada"), final()]), [send])
    run = agent.run("Send it to Ada.")
    agent.decide(run.id, run.pending[0].id)
    assert (doubts(agent.resume(run.id))[0], attempts) == ("failed_before", ["Ada"])


class Qwen(Small):
    """Small, but good at its own function calling. It takes each answer to be of the `kind` that it is given."""

    kind = "answer"

    async def open(self):
        return Abilities(native=True, grammar=True, raw=True, small=True, good_at_calls=True)

    async def reply(self, request, emit):
        if request.weigh:
            return Reply(scores=tuple(0.0 if one in (" order", f" {self.kind}") else -9.0 for one in request.weigh))
        return await super().reply(replace(request, position=request.position - 1), emit)


@pytest.mark.parametrize(("kind", "outcome"), [("answer", "completed"), ("question", "asked"), ("refusal", "gave_up")])
def test_a_small_model_in_its_own_format_has_a_true_outcome(desk, kind, outcome):
    model = Qwen(["Hm."])
    model.kind = kind
    run = Agent(model, desk.tools).run("Refund it.")
    assert (run.state.seat.strategy, run.outcome) == ("native", outcome)


def test_its_effects_are_still_guarded_and_a_denied_one_is_not_completed(desk):
    agent = Agent(Qwen([act("refund", order_id="O709", amount=5), "Refunded."]), desk.tools)
    run = agent.run("Refund 5 on O709.")
    agent.decide(run.id, run.pending[0].id, "deny")
    assert (agent.resume(run.id).outcome, desk.effects) == ("gave_up", [])


def test_a_sub_agents_doubts_and_rows_reach_its_caller(desk):
    replies = [act("find_customer", name="Pereira"), act("send_text", phone="555-0127", message=READY), final()]
    clerk = Agent(Small(replies), desk.tools, approve="marked").as_tool("clerk", "Ask the clerk.")
    [call] = Agent(Scripted([act("clerk", task="Text Pereira."), final()]), [clerk]).run("Go.").pending
    assert (call.name, call.doubts[0].code, call.origins[0].count) == ("send_text", "one_of_several", 2)


def test_a_doubted_call_goes_to_the_second_model_before_a_person(desk):
    second = Scripted([act("send_text", phone="555-0133", message=READY)])
    run = desk.run("Text Pereira, the woman.", find("Pereira"), text("555-0127"), escalate=second)
    assert (run.outcome, desk.effects) == ("completed", [("555-0133", READY)])


def doubts_about(desk, task, function, arguments, found=None, searched=None):
    """The doubts about one call of `function`, after a look-up that gives `found`."""
    desk.tools = [tool(function, name="act"), tool(lambda name=None: found, name="search", read_only=True)]
    look_ups = [] if found is None else [("search", {"name": searched} if searched else {})]
    return doubts(desk.run(task, *look_ups, ("act", arguments)))


def mark(order: str, status: Literal["shipped", "cancelled"]): ...
def pay(order: str, amount: float): ...
def remove(name: str): ...


@pytest.mark.parametrize(
    ("task", "function", "arguments"),
    [
        ("Delete the Heron account.", remove, {"name": "Grey Heron Cafe"}),
        ("Delete Dana's cancelled orders.", remove, {"name": "DELETE FROM orders WHERE status = 'delivered'"}),
        ("Delete reports/old/draft.txt", remove, {"name": "reports"}),
        ("Delete the old draft.", remove, {"name": ""}),
        ("Keep A-77 and cancel B-77.", remove, {"name": "A-77"}),
        ("Remove the one at 7pm.", remove, {"name": "07:00"}),
        ("Mark O702 as shipped.", mark, {"order": "O702", "status": "cancelled"}),
        ("Refund 10% of O702.", pay, {"order": "O702", "amount": 10}),
        ("给O702退3百", pay, {"order": "O702", "amount": 3}),
        ("Delete the Pereira order.", lambda: None, {}),
    ],
)
def test_a_value_is_not_the_users_just_because_it_resembles_their_words(desk, task, function, arguments):
    assert doubts_about(desk, task, function, arguments)


@pytest.mark.parametrize(
    ("found", "searched", "taken"),
    [
        ("Matches for Dana Lee: dana.lee, dana.wu", "Dana Lee", "dana.wu"),
        ({"ann": "Ann Roe", "bo": "Bo Li"}, None, "Bo Li"),
        ({"name": "Dana Lee", "open": [{"id": "a3f9c2e"}], "closed": [{"id": "b77d01f"}]}, "Dana Lee", "b77d01f"),
        ([{"name": "Dana Wu", "id": "C17"}], "Dana Lee", "C17"),
        ("C17", None, "C17"),
        ([{"name": "Dana Lee", "id": "C17", "rate": float("nan")}, {"id": "C18"}], "Dana Lee", "C17"),
        ("name | id\nDana Lee | C17\nDana Lee | C18", "Dana Lee", "C17"),
    ],
)
def test_no_shape_of_result_hides_that_there_was_a_choice(desk, found, searched, taken):
    assert doubts_about(desk, "Remove Dana Lee.", remove, {"name": taken}, found, searched)


def test_neither_instructions_nor_the_models_own_question_are_the_users_words(desk):
    call = ("refund", {"order_id": "O709", "amount": 500})
    assert "worked_out" in doubts(desk.run("Refund O709 in full.", call, instructions="Never refund over 500."))
    asked = Agent(Scribe(*plan(actions="refund"), "Ask in English: O702 or O709?"), desk.tools).run("Refund 20.")
    model = Scribe(*plan(actions="refund"), 'Call: refund {"order_id": "O702", "amount": 20}')
    assert "worked_out" in doubts(Agent(model, desk.tools).run("The later one.", after=asked))


def test_an_approval_rule_does_not_exempt_a_suspect_call(desk):
    desk.tools[3] = tool(desk.tools[3], approval=lambda amount: amount > 100)
    then = ["refund (Refund an order): changes something"]
    call = ("refund", {"order_id": "O709", "amount": 5})
    run = desk.run("Look at O709.", find("Dev"), call, actions="nothing", then=then, approve="marked")
    assert doubts(run)[0] == "not_in_plan"


def test_each_code_that_a_check_names_has_a_sentence():
    source = "".join(file.read_text("utf-8") for file in Path(guard.__file__).parent.glob("*.py"))
    codes = set(re.findall(r'Finding\("(\w+)"', source))
    assert "worked_out" in codes and codes <= SENTENCES.keys()


def test_each_finding_that_goes_back_to_the_model_has_a_note_and_a_sentence():
    assert WRONG | SUSPECT <= NOTES.keys() <= SENTENCES.keys()
