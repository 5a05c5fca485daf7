"""Where lessons come from, and what is made of them."""

import json
from contextlib import closing
from random import Random

import pytest
from standins import cafe
from standins.deepseek import DeepSeek, Say
from standins.small import Small
from support import act, final, script

from footwork import Agent, ModelError, SetupError
from footwork.core.lesson import Lesson, LessonCall
from footwork.core.tools import by_name
from footwork.journal import default_path
from footwork.lessons.book import Lessons
from footwork.models import Scripted, load_model
from footwork.training import course
from footwork.training.teacher import more_lessons
from footwork.training.variation import Variation

TOOLS = list(by_name(cafe.TOOLS).values())
LESSONS = Lessons(cafe.lessons(24)).all_for([one.spec for one in TOOLS])


@pytest.fixture(autouse=True)
def _no_effects_yet():
    cafe.EFFECTS.clear()


def test_a_copy_has_other_values_and_is_still_solved_rightly():
    variation, seen = Variation(LESSONS, "", Random(1)), set()
    for lesson in LESSONS * 10:
        copy = variation.copy_of(lesson)
        search, refund = copy.calls
        last = json.loads(search.result)[-1]
        assert search.arguments["customer"] == last["customer"] and last["customer"] in copy.task
        assert refund.arguments["order_id"] == last["order_id"] and last["order_id"] in copy.answer
        amount = refund.arguments.get("amount")
        assert amount is None or (f" {amount} of" in copy.task and amount < last["total"])
        seen |= {("id", last["order_id"]), ("amount", amount), (lesson.task, last["customer"])}
    counts = [sum(key == kind for key, _ in seen) for kind in ("id", "amount", LESSONS[0].task)]
    assert counts[0] > 100 and counts[1] > 30 and counts[2] > 2


@pytest.mark.parametrize(
    ("task", "arguments", "answer"),
    [
        ("Refund 60 less 15 on order 709", {"order_id": "O709", "amount": 45}, "Done."),
        ("Refund 60 on order 709", {"order_id": "O709", "amount": 60}, "Done, so 105 is left."),
        ("Refund 9 on order 709, of 9 April", {"order_id": "O709", "amount": 9}, "Done."),
        ("Refund 50 on order 709", {"order_id": "O709", "amount": 50}, "I refunded $50.00."),
        ("Refund O709", {"number": 709}, "Done."),
    ],
)
def test_a_value_that_another_depends_on_is_left_as_it_is(task, arguments, answer):
    calls = (LessonCall("list_orders", {}, json.dumps(cafe.ORDERS[1:2])), LessonCall("refund", arguments, "refunded"))
    lesson = Lesson(task, calls, answer)
    assert all(Variation([lesson], "", Random(seed)).copy_of(lesson) == lesson for seed in range(20))


def test_an_amount_stays_under_a_limit_of_the_instructions_and_an_id_changes_after_a_line_break():
    lesson = Lesson("Refund 90 on O709", (LessonCall("refund", {"amount": 90, "note": "Hi,\nO709"}, "ok"),), "Done.")
    for copy in (Variation([lesson], "Never refund over 100.", Random(seed)).copy_of(lesson) for seed in range(20)):
        [call] = copy.calls
        assert call.arguments["amount"] < 100 and call.arguments["note"][-4:] == copy.task[-4:]


def test_a_lesson_whose_row_is_cut_away_is_left_out_and_arguments_take_the_order_of_the_tool():
    rows = [cafe.ORDERS[0] | {"order_id": f"O{500 + at}"} for at in range(90)]
    search = LessonCall("list_orders", {"customer": "Ada"}, json.dumps(rows))
    first, last = (
        Lesson("Refund Ada", (search, LessonCall("refund", {"amount": 5, "order_id": one}, "ok")), "Done.")
        for one in ("O500", "O589")
    )
    [kept] = course.learnable([first, last], [one.spec for one in TOOLS])
    assert list(kept.calls[1].arguments.items()) == [("order_id", "O500"), ("amount", 5)]


def test_no_lesson_that_is_set_aside_is_trained_on_and_rare_ones_are_seen():
    question = Lesson("Which day is the market?", answer="Which market?", outcome="asked")
    taught, set_aside = course.split(LESSONS * 2)
    assert (len(taught), len(set_aside)) == (22, 2) and not {one.task for one in taught} & {
        one.task for one in set_aside
    }
    texts = ["".join(part.text for part in one) for one in course.examples([*taught, question], "", 30)]
    assert sum(text.count("Request:") for text in texts) == 30 and any(question.task in text for text in texts)


def test_a_dry_run_looks_things_up_and_makes_no_effect_even_through_an_agent(footwork, tmp_path):
    clerk = Agent(Small([act("refund", order_id="O709"), final()]), cafe.TOOLS).as_tool("clerk", "Ask the clerk.")
    replies = [act("list_orders", customer="Ada"), act("refund", order_id="O702"), act("clerk", task="O709"), final()]
    agent = Agent(Scripted(replies), [*cafe.TOOLS, clerk], approve="effects", journal=":memory:")
    run = agent.run("Refund Ada.", dry_run=True, id="monday")
    assert (run.status, cafe.EFFECTS, run.effects) == ("done", [], [])
    assert "O702" in run.calls[0].result and [call.is_dry for call in run.calls[:2]] == [False, True]
    assert agent.fork(run.id, 2).status == "done" and not cafe.EFFECTS
    with pytest.raises(SetupError, match="dry run"):
        agent.run("Refund Ada.", id="monday")
    with pytest.raises(SetupError, match="dry run"):
        Agent(Scripted([]), lessons=[]).teach(run)

    done = footwork("run", "Save it.", "--dry-run", "-m", script(tmp_path, act("database", text="Hi"), final()))
    assert "would have made" in done.stderr and not (tmp_path / "responses.db").exists()


def test_confirmed_runs_of_this_folder_become_lessons(footwork, tmp_path, monkeypatch):
    def judged(task, *answers, then=()):
        replies = [act("list_orders", customer="Ada"), act("refund", order_id="O702"), *then, final("Done.")]
        agent = Agent(Small(replies), cafe.TOOLS, journal=default_path())
        run = agent.run(task)
        for answer in answers:
            agent.decide(run.id, run.pending[0].id, **answer)
            run = agent.resume(run.id)

    judged("Elsewhere", {})
    monkeypatch.chdir(tmp_path)
    judged("Allowed", {})
    judged("Edited", {"action": "edit", "arguments": {"order_id": "O709"}})
    judged("Corrected", {"action": "deny", "reason": "the later"}, {}, then=[act("refund", order_id="O709")])
    judged("Denied", {"action": "deny"})
    judged("Unseen", {"unseen": True})
    judged("Waiting")
    clerk = Agent(Small([act("refund", order_id="O709"), final()]), cafe.TOOLS, journal=default_path())
    follow_up = clerk.run(
        "Refund it", history=[{"role": "user", "content": "O709?"}, {"role": "assistant", "content": "Yes"}]
    )
    with_material = clerk.run("Deal with this", material="Refund O709 at once.")
    for run in (follow_up, with_material):
        clerk.decide(run.id, run.pending[0].id)
        assert clerk.resume(run.id).outcome == "completed"
    for _ in range(2):
        assert footwork("teach", "--confirmed").returncode == 0
        (file := tmp_path / "lessons.jsonl").write_text(file.read_text().replace("Done.", "Edited by hand."))
    taught = [(one.task, one.calls[-1].arguments, one.outcome) for one in Lessons("lessons.jsonl")]
    assert taught == [
        ("Allowed", {"order_id": "O702"}, "completed"),
        ("Edited", {"order_id": "O709"}, "completed"),
        ("Corrected\nthe later", {"order_id": "O709"}, "completed"),
        ("Denied", {"customer": "Ada"}, "asked"),
    ]
    file.write_text("\n".join(file.read_text().splitlines()[1:]))
    footwork("teach", "--confirmed")
    assert [one.task for one in Lessons(file)] == ["Edited", "Corrected\nthe later", "Denied"]
    file.write_text("")
    assert "gathered before" in footwork("teach", "--confirmed").stderr and not list(Lessons(file))
    file.unlink()
    footwork("teach", "--confirmed")
    assert len(list(Lessons(file))) == 4


@pytest.fixture
def server():
    with closing(DeepSeek(strict=False)) as server:
        yield server


def taught_by(server, folder, count, **options):
    teacher = load_model("openai:large", base_url=server.url)
    return more_lessons(teacher, TOOLS, "", LESSONS, count, folder / "teacher.jsonl", **options)


def test_a_teacher_solves_its_requests_on_real_look_ups_and_the_guard_sifts_them(server, tmp_path):
    find = Say(calls=[("list_orders", {"customer": "Ada"})])
    server.replies = [Say('{"value": ["Refund Ada", "Refund Ada again", "Refund somebody"]}')] * 2
    server.replies += [find, Say(calls=[("refund", {"order_id": "O709"})]), Say("I refunded O709.")]
    server.replies += [find, Say(calls=[("refund", {"order_id": "O999"})]), Say("I refunded it.")]
    server.replies += [Say("Whom?"), Say("asked"), Say('{"value": "asked"}')]
    lessons = taught_by(server, tmp_path, 2, yes=True)
    assert [(one.task, one.outcome) for one in lessons] == [("Refund Ada", "completed"), ("Refund somebody", "asked")]
    assert "O702" in lessons[0].calls[0].result and lessons[0].calls[1].result == "Done." and not cafe.EFFECTS
    assert taught_by(server, tmp_path, 2) == lessons  # They are kept, and nothing more is sent.


def test_nothing_is_sent_to_a_teacher_without_a_yes(server, tmp_path, capsys):
    with pytest.raises(SetupError, match="--yes"):
        taught_by(server, tmp_path, 2)
    said = capsys.readouterr().err
    assert server.url in said and "list_orders" in said and not server.seen


def test_a_teacher_that_writes_nothing_new_is_not_asked_for_ever(server, tmp_path):
    server.replies = [Say('{"value": []}')] * 20
    with pytest.raises(ModelError, match="2 lessons to go"):
        taught_by(server, tmp_path, 2, yes=True)
    assert len(server.seen) < 10
