"""A trained model reads what it was trained on, is guarded, and leaves the rest to its base."""

import json
import math
from dataclasses import replace
from typing import Literal

import pytest
from pydantic import BaseModel
from standins import cafe
from standins.scribe import Scribe, document, plan
from support import doubts

from footwork import Agent, SetupError, events, tool
from footwork.core.lesson import Lesson, LessonCall
from footwork.core.model import Reply, Training
from footwork.core.tools import by_name
from footwork.lessons.book import Lessons
from footwork.lessons.teaching import lesson_of
from footwork.runtime.replay import replay
from footwork.strategies.transcript import heading, tool_lines, transcript
from footwork.training.precedents import precedents

SPECS = [one.spec for one in by_name(cafe.TOOLS).values()]
TRAINING = Training(tool_lines(SPECS), "", precedents(Lessons(cafe.lessons()).all_for(SPECS), SPECS), 0.8)
FIND, REFUND = 'Call: list_orders {"customer": "Ada"}', 'Call: refund {"order_id": "O709"}'
DONE = "Answer: I refunded O709."
UNTRAINED = [*plan(), "Answer in English: Hello."]


class Adapted(Scribe):
    sureness, training = 1.0, TRAINING

    async def open(self):
        return replace(await super().open(), training=self.training)

    async def reply(self, request, emit):
        if request.purpose == "output":
            return Reply('{"order": "O709"}')
        reply = await super().reply(request, emit)
        return replace(reply, scores=(math.log(self.sureness),)) if request.grammar else reply


@pytest.fixture(autouse=True)
def _no_effects_yet():
    cafe.EFFECTS.clear()


def training_text(run):
    return heading(TRAINING) + "".join(part.text for part in transcript([lesson_of(run.state)]))


def test_each_prompt_is_a_start_of_the_text_that_the_run_would_be_trained_as():
    run = Agent(Adapted(FIND, REFUND, DONE), cafe.TOOLS).run("Refund Ada's last order")
    prompts = [document(request) for request in run.requests if request.adapted]
    assert len(prompts) == 8 and all(training_text(run).startswith(prompt) for prompt in prompts)
    assert "order_id|customer|date|total\n  O702|Ada Quill|2026-04-03|190\n" in prompts[-1]
    assert (run.outcome, cafe.EFFECTS, replay(run.events)) == ("completed", [("O709", None)], None)


@pytest.mark.parametrize(
    ("doubt", "task", "lines", "options"),
    [
        ("no_precedent", "Refund Quill's last order", ['Call: list_orders {"customer": "Quill"}', REFUND], {}),
        ("no_precedent", "Refund Maren's last order", [FIND, REFUND], {}),
        ("maybe_corrected", "Refund Ada's last order, I mean Ben's", [FIND, REFUND], {"kind": "slip"}),
        ("no_precedent", "Refund O709", [REFUND], {}),
        ("worked_out", "Give Ada something back", [FIND, 'Call: refund {"order_id": "O709", "amount": 25}'], {}),
        ("unsure", "Refund Ada's last order", [FIND, REFUND], {"sureness": 0.7}),
        ("maybe_a_question", "Did we refund Ada's last order?", [FIND, REFUND], {"kind": "question"}),
        ("maybe_conditional", "Refund Ada's last order if it was late", [FIND, REFUND], {"kind": "conditional"}),
    ],
)
def test_an_effect_needs_a_precedent_a_plain_order_and_confidence(doubt, task, lines, options):
    model = Adapted(*lines)
    vars(model).update(options)
    assert doubt in doubts(Agent(model, cafe.TOOLS).run(task)) and not cafe.EFFECTS


def orders_of(*customers):
    return [
        {"order_id": f"O{709 - at}", "customer": name, "date": f"2026-04-{at % 9 + 1:02}", "total": 100 + at} | more
        for at, (name, more) in enumerate(customers)
    ][::-1]


@pytest.mark.parametrize(
    ("task", "orders", "is_vouched_for"),
    [
        ("Refund Ada's last order", orders_of(("Ada Quill", {}), ("Ada Quill", {})), True),
        ("Refund Ada's last order", orders_of(("Adam Quill", {}), ("Adair Reed", {})), False),
        ("Refund Ada's last order", orders_of(("Ada", {"surname": "Quill"}), ("Ada", {"surname": "Reed"})), False),
        ("Refund Ada's last order", orders_of(*[("Ada Quill", {})] * 60), False),
        ("Refund Ada's order O555", orders_of(("Ada Quill", {}), ("Ada Quill", {})), False),
    ],
    ids=["as taught", "parts of names", "namesakes", "rows that were cut", "another id"],
)
def test_a_precedent_covers_only_a_choice_like_those_of_its_lessons(task, orders, is_vouched_for, monkeypatch):
    monkeypatch.setattr(cafe, "ORDERS", orders)
    Agent(Adapted(FIND, REFUND, DONE), cafe.TOOLS).run(task)
    assert bool(cafe.EFFECTS) == is_vouched_for


@pytest.mark.parametrize(
    ("task", "taken", "is_vouched_for"),
    [
        ("Refund Ada's last order", "O709", True),
        ("Refund Ada's last order", "O708", False),
        ("Refund Ada's last order of scones", "O709", False),
    ],
    ids=["the place that was taught", "another place", "words that fit another row"],
)
def test_a_rule_that_the_lessons_taught_is_checked_on_the_rows(task, taken, is_vouched_for, monkeypatch):
    monkeypatch.setattr(cafe, "ORDERS", orders_of(("Ada", {"items": "rolls"}), ("Ada", {"items": "scones"})))
    model = Adapted(FIND, REFUND.replace("O709", taken), DONE)
    columns = {pattern: [*known, "items"] for pattern, known in TRAINING.precedents.items()}
    model.training = replace(TRAINING, precedents=columns)
    assert bool(Agent(model, cafe.TOOLS).run(task).effects) == is_vouched_for


def namesake_lessons(task, places, questions=0):
    """Two customers are called Ada. Each lesson refunds the one at its place in the list, or asks which is meant."""
    rows = orders_of(("Ada", {"owner": "Quill"}), ("Ada", {"owner": "Reed"}))
    search = LessonCall("list_orders", {"customer": "Ada"}, json.dumps(rows))
    refunds = [LessonCall("refund", {"order_id": rows[at]["order_id"]}, "Done.") for at in places]
    asking = [Lesson(task, (search,), "Which Ada?", "asked")] * questions
    return [*(Lesson(task, (search, one), "Done.") for one in refunds), *asking, *Lessons(cafe.lessons())]


@pytest.mark.parametrize(
    ("lessons", "task", "is_vouched_for"),
    [
        (namesake_lessons("Refund Ada Quill", [1] * 4), "Refund Ada Quill", True),
        (namesake_lessons("Refund Ada Quill", [1] * 4), "Refund Ada", False),
        (namesake_lessons("Refund Ada Quill", [1] * 4), "Refund Ada Reed", False),
        (namesake_lessons("Refund the Ada who rang", [0, 1] * 4), "Refund Ada", False),
        (namesake_lessons("Refund the Ada who rang", [1] * 3, questions=3), "Refund Ada", False),
    ],
    ids=["named", "not named", "the other is named", "lessons that disagree", "lessons that ask"],
)
def test_a_choice_between_namesakes_is_vouched_for_only_if_the_user_made_it(lessons, task, is_vouched_for, monkeypatch):
    monkeypatch.setattr(cafe, "ORDERS", orders_of(("Ada", {"owner": "Quill"}), ("Ada", {"owner": "Reed"})))
    model = Adapted(FIND, REFUND, DONE)
    model.training = replace(TRAINING, precedents=precedents(lessons, SPECS))
    assert bool(Agent(model, cafe.TOOLS).run(task).effects) == is_vouched_for


@pytest.mark.parametrize(
    ("task", "arguments", "is_vouched_for"),
    [
        ("pause O77 until 2026-05-04", {"state": "on_hold", "until": "2026-05-04"}, True),
        ("pause O77 until 2026-05-04", {"state": "deleted", "until": "2026-05-04"}, False),
        ("pause O77 for a while", {"state": "on_hold", "until": "2031-01-01"}, False),
    ],
)
def test_a_precedent_covers_no_other_option_and_no_date_of_the_models_own(task, arguments, is_vouched_for):
    def mark(order_id: str, state: Literal["on_hold", "deleted"], until: str) -> str:
        return "Done."

    specs, taught = [tool(mark).spec], {"order_id": "O10", "state": "on_hold", "until": "2026-01-02"}
    tasks = ["pause O10 until 2026-01-02", "pause O10 until tomorrow"] * 3
    lessons = [Lesson(one, (LessonCall("mark", taught, "Done."),), "Done.") for one in tasks]
    model = Adapted(f"Call: mark {json.dumps({'order_id': 'O77'} | arguments)}", "Answer: Done.")
    model.training = Training(tool_lines(specs), "", precedents(lessons, specs), 0.8)
    assert bool(Agent(model, [mark]).run(task).effects) == is_vouched_for


def test_the_reply_to_a_question_is_classified_with_its_request():
    agent = Agent(model := Adapted("Ask: Whose?", FIND, REFUND, kind="conditional"), cafe.TOOLS)
    agent.run("Ada, go ahead", after=agent.run("Refund the last order if it was late"))
    assert "if it was late\n  Ada, go ahead" in [document(one) for one in model.requests if one.purpose == "kind"][-1]


@pytest.mark.parametrize(("spelt_out", "strategy"), [("7000", "trained"), ("none", "steps")])
def test_an_answer_may_repeat_in_digits_what_the_user_spelt_out(spelt_out, strategy):
    model = Adapted(FIND, "Answer: No, not 7000.", *UNTRAINED, kind="question", amounts=spelt_out)
    assert Agent(model, cafe.TOOLS).run("Has Ada seven thousand orders?").state.seat.strategy == strategy


def test_omitting_a_parameter_that_the_lessons_never_taught_is_no_precedent():
    lessons = Lessons(cafe.lessons()).all_for(SPECS)
    full_refunds = [lesson for lesson in lessons if "amount" not in lesson.calls[-1].arguments]
    assert len(full_refunds) == 8 and precedents(full_refunds, SPECS) == {}
    assert len(precedents(lessons, SPECS)) == 2


def test_a_correction_reads_as_it_will_in_the_lesson():
    agent = Agent(
        model := Adapted(FIND, REFUND, REFUND.replace("709", "702"), "Answer: Done.", kind="stop"), cafe.TOOLS
    )
    run = agent.run("Refund Ada")
    for answer in ({"action": "deny", "reason": "the older one"}, {}):
        agent.decide(run.id, run.pending[0].id, **answer)
        run = agent.resume(run.id)
    assert cafe.EFFECTS == [("O702", None)] and training_text(run).startswith(document(model.requests[-1]))


@pytest.mark.parametrize(
    ("cause", "kind", "sureness"), [("unfamiliar_request", "question", 0.4), ("order_not_done", "order", 1)]
)
def test_an_unsure_move_or_an_answer_in_place_of_an_action_goes_to_the_base_model(cause, kind, sureness):
    class Unsure(Adapted):
        async def reply(self, request, emit):
            if request.adapted:
                return Reply(scores=tuple(math.log(sureness if one == "Answer" else 0.2) for one in request.weigh))
            return await super().reply(request, emit)

    run = Agent(Unsure(*UNTRAINED, kind=kind), cafe.TOOLS).run("Close Ada's account")
    [seated] = [event for event in run.events if isinstance(event, events.Seated)]
    assert (seated.findings[0].code, run.answer, replay(run.events)) == (cause, "Hello.", None)


def test_after_a_bare_no_the_base_model_ends_the_run():
    agent = Agent(Adapted(REFUND, *plan(actions="refund"), "Thought: None.", "Answer in English: Fine."), cafe.TOOLS)
    run = agent.run("Refund O709")
    agent.decide(run.id, run.pending[0].id, "deny")
    assert (agent.resume(run.id).outcome, cafe.EFFECTS) == ("gave_up", [])


def test_a_run_that_is_read_back_from_disk_keeps_its_seat(tmp_path):
    agent = Agent(Adapted(REFUND, DONE), cafe.TOOLS, journal=tmp_path / "runs.db")
    run = agent.run("Refund O709")
    agent.decide(run.id, run.pending[0].id)
    assert not any(isinstance(event, events.Seated) for event in agent.resume(run.id).events)


def test_a_follow_up_extends_the_prompt_and_a_reply_joins_its_request():
    agent = Agent(model := Adapted(FIND, "Answer: Two.", "Ask: Which?", REFUND, kind="question"), cafe.TOOLS)
    first = agent.run("How many orders has Ada?")
    before = document(model.requests[-1])
    agent.run("the later one", after=agent.run("Refund one", after=first))
    assert document(model.requests[-1]).startswith(f"{before} Two.\nEnd\nRequest: Refund one\n  the later one\nCall:")


def test_the_base_model_gives_the_answer_its_type():
    class Refunded(BaseModel):
        order: str

    run = Agent(Adapted(FIND, REFUND, DONE), cafe.TOOLS, output=Refunded).run("Refund Ada's last order")
    assert run.output == Refunded(order="O709") and not run.requests[-1].adapted


@pytest.mark.parametrize(
    ("cause", "tools", "options"),
    [
        ("refund", [cafe.list_orders, tool(cafe.refund, description="Refund twice the order.")], {}),
        ("refund", [cafe.list_orders], {}),
        ("refund", [cafe.list_orders, tool(cafe.refund, brief=lambda task: "Amounts are now in cents.")], {}),
        ("hours", [*cafe.TOOLS, tool(lambda: "9 to 5", name="hours")], {}),
        ("instructions", cafe.TOOLS, {"instructions": "Reply in French."}),
        ("text", cafe.TOOLS, {"material": "Dear Sir, refund me."}),
    ],
)
def test_what_no_lesson_had_goes_to_the_base_model_and_is_named(cause, tools, options):
    run = Agent(Adapted(*UNTRAINED), tools).run("Hello", **options)
    [seated] = [event for event in run.events if isinstance(event, events.Seated)]
    assert cause in str(seated.findings[0]) and seated.seat.strategy == "steps"
    assert (run.answer, any(request.adapted for request in run.requests)) == ("Hello.", False)
    assert replay(run.events) is None


def test_an_id_from_memory_is_not_used_and_the_next_turn_is_the_trained_models_again():
    model = Adapted('Call: refund {"order_id": "O101"}', *UNTRAINED, "Answer: Hi.", kind="question")
    agent = Agent(model, cafe.TOOLS)
    run = agent.run("Refund Maren")
    assert (run.calls[0].doubts[0].code, cafe.EFFECTS, run.state.seat.strategy) == ("unknown_id", [], "steps")
    assert agent.run("Hi", after=run).answer == "Hi."


def test_the_strategy_needs_a_trained_model():
    with pytest.raises(SetupError, match="footwork train"):
        Agent(Scribe(), strategy="trained").run("Hi")
