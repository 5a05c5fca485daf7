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
from footwork.training import course

SPECS = [one.spec for one in by_name(cafe.TOOLS).values()]
LESSONS = Lessons([*cafe.lessons(), *cafe.lessons(orders=1)]).all_for(SPECS)
TRAINING = Training(tool_lines(SPECS), "", course.precedents(LESSONS, SPECS), 0.8)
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


@pytest.fixture
def one_order(monkeypatch):
    """Ada has only O709, so the model has nothing to choose."""
    monkeypatch.setattr(cafe, "ORDERS", cafe.ORDERS[1:])


def training_text(run):
    return heading(TRAINING) + "".join(part.text for part in transcript([lesson_of(run.state)]))


def test_each_prompt_is_a_start_of_the_text_that_the_run_would_be_trained_as():
    run = Agent(Adapted(FIND, REFUND, DONE), cafe.TOOLS, approve="marked").run("Refund Ada's last order")
    prompts = [document(request) for request in run.requests if request.adapted]
    assert len(prompts) == 8 and all(training_text(run).startswith(prompt) for prompt in prompts)
    assert "order_id|customer|date|total\n  O702|Ada Quill|2026-04-03|190\n" in prompts[-1]
    assert (run.outcome, cafe.EFFECTS, replay(run.events)) == ("completed", [("O709", None)], None)


@pytest.mark.parametrize(
    ("doubt", "task", "lines", "options"),
    [
        ("one_of_several", "Refund Quill's last order", ['Call: list_orders {"customer": "Quill"}', REFUND], {}),
        ("loose_search", "Refund Maren's last order", [FIND, REFUND], {}),
        ("maybe_corrected", "Refund Ada's last order, I mean Ben's", [FIND, REFUND], {"kind": "slip"}),
        ("no_precedent", "Refund O709", [REFUND], {}),
        ("worked_out", "Give Ada something back", [FIND, 'Call: refund {"order_id": "O709", "amount": 25}'], {}),
        ("unsure", "Refund Ada's last order", [FIND, REFUND], {"sureness": 0.7}),
        ("unused_figure", "Refund Ada's order O555", [FIND, REFUND], {}),
        ("maybe_a_question", "Did we refund Ada's last order?", [FIND, REFUND], {"kind": "question"}),
        ("maybe_conditional", "Refund Ada's last order if it was late", [FIND, REFUND], {"kind": "conditional"}),
    ],
)
def test_an_effect_needs_a_precedent_a_plain_order_and_confidence(doubt, task, lines, options, one_order):
    model = Adapted(*lines)
    vars(model).update(options)
    assert doubt in doubts(Agent(model, cafe.TOOLS).run(task)) and not cafe.EFFECTS


def test_an_effect_with_a_precedent_runs_unasked(one_order):
    assert Agent(Adapted(FIND, REFUND, DONE), cafe.TOOLS).run("Refund Ada's last order").effects


def test_no_lesson_vouches_for_a_choice_among_rows():
    assert any("one_of_several" in pattern for pattern in TRAINING.precedents)
    assert "one_of_several" in doubts(Agent(Adapted(FIND, REFUND), cafe.TOOLS).run("Refund Ada's older order"))


@pytest.mark.parametrize(("status", "is_vouched_for"), [("delivered", True), ("scheduled", False)])
def test_a_precedent_covers_only_the_filter_of_its_lessons(status, is_vouched_for):
    @tool(read_only=True)
    def find(name: str, status: Literal["delivered", "scheduled"]) -> list[dict]:
        return [{"id": "O709", "name": name}]

    def refund(id: str) -> str:
        return "Done."

    search = LessonCall("find", {"name": "Ada", "status": "delivered"}, json.dumps(find("Ada", "delivered")))
    lessons = [Lesson("Refund Ada", (search, LessonCall("refund", {"id": "O709"}, "Done.")), "Done.")] * 3
    model = Adapted(f'Call: find {{"name": "Ada", "status": "{status}"}}', 'Call: refund {"id": "O709"}', DONE)
    specs = [find.spec, tool(refund).spec]
    model.training = Training(tool_lines(specs), "", course.precedents(lessons, specs), 0.8)
    assert bool(Agent(model, [find, refund]).run("Refund Ada").effects) == is_vouched_for


def test_an_id_that_is_a_number_is_traced_to_its_search_too():
    @tool(read_only=True)
    def find(name: str) -> list[dict]:
        return [{"id": 709, "name": name}]

    def close(id: int) -> str:
        return "Done."

    calls = (LessonCall("find", {"name": "Ada"}, json.dumps(find("Ada"))), LessonCall("close", {"id": 709}, "Done."))
    specs, lessons = [find.spec, tool(close).spec], [Lesson("Close Ada", calls, "Done.")] * 3
    for task, is_vouched_for in {"Close Ada": True, "Close Maren": False}.items():
        model = Adapted('Call: find {"name": "Ada"}', 'Call: close {"id": 709}', "Answer: Done.")
        model.training = Training(tool_lines(specs), "", course.precedents(lessons, specs), 0.8)
        assert bool(Agent(model, [find, close]).run(task).effects) == is_vouched_for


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
    model.training = Training(tool_lines(specs), "", course.precedents(lessons, specs), 0.8)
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
    assert len(full_refunds) == 8 and course.precedents(full_refunds, SPECS) == ()
    assert len(course.precedents(lessons, SPECS)) == 2


def test_a_correction_reads_as_it_will_in_the_lesson():
    agent = Agent(
        model := Adapted(FIND, REFUND, REFUND.replace("709", "702"), "Answer: Done.", kind="slip"), cafe.TOOLS
    )
    run = agent.run("Refund Ada")
    for answer in ({"action": "deny", "reason": "the older one"}, {}):
        agent.decide(run.id, run.pending[0].id, **answer)
        run = agent.resume(run.id)
    assert cafe.EFFECTS == [("O702", None)] and training_text(run).startswith(document(model.requests[-1]))


@pytest.mark.parametrize(
    ("cause", "kind", "sureness"), [("unfamiliar_request", "question", 0.6), ("order_not_done", "order", 1)]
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


def test_a_call_that_no_lesson_made_at_that_point_goes_to_the_base_model():
    model = Adapted(FIND, second_search := FIND.replace("Ada", "Ben"), *UNTRAINED, kind="question")
    model.training = replace(TRAINING, paths=course.paths(list(Lessons(cafe.lessons()))))
    run = Agent(model, cafe.TOOLS).run("Who has ordered more, Ada or Ben?")
    [seated] = [event for event in run.events if isinstance(event, events.Seated)]
    assert (seated.findings[0].code, model.barred, run.answer) == ("unfamiliar_request", [second_search], "Hello.")


def test_the_reply_to_a_question_goes_on_along_the_same_path():
    agent = Agent(model := Adapted(FIND, "Ask: Which?", REFUND, DONE), cafe.TOOLS)
    model.training = replace(TRAINING, paths=course.paths(list(Lessons(cafe.lessons()))))
    assert agent.run("the later one", after=agent.run("Refund Ada")).state.seat.strategy == "trained"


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
    agent = Agent(model := Adapted(FIND, "Answer: Two.", "Ask: Which?", REFUND, kind="slip"), cafe.TOOLS)
    first = agent.run("How many orders has Ada?")
    before = document(model.requests[-1])
    agent.run("the later one", after=agent.run("Refund one", after=first))
    assert document(model.requests[-1]).startswith(f"{before} Two.\nEnd\nRequest: Refund one\n  the later one\nCall:")


def test_the_base_model_gives_the_answer_its_type(one_order):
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
    model = Adapted('Call: refund {"order_id": "O101"}', *UNTRAINED, "Answer: Hi.", kind="slip")
    agent = Agent(model, cafe.TOOLS)
    run = agent.run("Refund Maren")
    assert (run.calls[0].doubts[0].code, cafe.EFFECTS, run.state.seat.strategy) == ("unknown_id", [], "steps")
    assert agent.run("Hi", after=run).answer == "Hi."


def test_the_strategy_needs_a_trained_model():
    with pytest.raises(SetupError, match="footwork train"):
        Agent(Scribe(), strategy="trained").run("Hi")
