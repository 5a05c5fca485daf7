"""A lesson that was set aside is a test, which makes no effect."""

import math
from dataclasses import replace

import pytest
from standins import cafe
from standins.scribe import Scribe, plan

from footwork import tool
from footwork.core.lesson import Lesson, LessonCall
from footwork.core.model import Training
from footwork.core.tools import by_name
from footwork.lessons.book import Lessons
from footwork.strategies.transcript import tool_lines
from footwork.training import course, exam

SPECS = [one.spec for one in by_name(cafe.TOOLS).values()]
LESSONS = Lessons(cafe.lessons(orders=1)).all_for(SPECS)
TRAINING = Training(tool_lines(SPECS), "", course.precedents(LESSONS, SPECS), 0.8)
FIND = 'Call: list_orders {"customer": "Maren"}'
QUESTION = Lesson(
    "What did Maren last pay?", LESSONS[0].calls[:1], "She paid 200 for O101 in 2026.", today="Friday 2020-01-03"
)
HALF = LessonCall("refund", {"order_id": "O101", "amount": 100}, "refunded")
PARTIAL = Lesson("Refund half of the last order of Maren", (LESSONS[0].calls[0], HALF), "Done.")


class FairlySure(Scribe):
    async def open(self):
        return replace(await super().open(), training=TRAINING)

    async def reply(self, request, emit):
        reply = await super().reply(request, emit)
        return replace(reply, scores=(math.log(0.88),)) if request.grammar else reply


@pytest.mark.parametrize(
    ("lesson", "lines", "passed", "bar"),
    [
        (LESSONS[0], ['Call: refund {"order_id": "O101"}', "Answer: Done."], True, 0.8),
        (PARTIAL, ['Call: refund {"order_id": "O101"}', "Answer: Done."], False, 0.93),
        (LESSONS[0], ['Call: refund {"order_id": "O101", "amount": 7}', "Answer: Done."], False, 0.8),
        (LESSONS[0], ["Answer: Done."], False, 0.8),
        (QUESTION, ["Answer: 200."], True, 0.8),
        (QUESTION, ["Answer: 300."], False, 0.8),
        (QUESTION, ["Answer: For O101, in 2026, 300."], False, 0.8),
        (QUESTION, ["Ask: Is it the 200?"], False, 0.8),
    ],
)
def test_the_marks_and_the_bar(lesson, lines, passed, bar):
    cafe.EFFECTS.clear()
    mark = exam.examine(
        model := FairlySure(FIND, *lines, kind="question" if lesson is QUESTION else "order"),
        "auto",
        lesson,
        SPECS,
        TRAINING,
    )
    assert (mark.passed, exam.with_bar(TRAINING, [mark]).bar, cafe.EFFECTS) == (passed, bar, [])
    assert model.saw(f"Today is {lesson.today}")


@pytest.mark.parametrize(
    ("arguments", "passed"),
    [
        ('{"name": "Blue Heron Hotel"}', False),
        ('{"name": "Copper Kettle Cafe", "note": "sold"}', True),
        ('{"name": "Copper Kettle Cafe", "note": "sold to C17"}', False),
    ],
)
def test_a_long_name_must_be_the_same_and_a_remark_may_be_added(arguments, passed):
    def close(name: str, note: str = "") -> str: ...

    specs, call = [tool(close).spec], LessonCall("close", {"name": "Copper Kettle Cafe"}, "Done.")
    model = Scribe(*plan(actions="close"), f"Call: close {arguments}", "Answer in English: Done.")
    lesson = Lesson("close Copper Kettle Cafe, C17", (call,), "Closed.")
    assert exam.examine(model, "steps", lesson, specs, TRAINING).passed == passed


def test_an_answer_with_no_look_up_fails():
    lesson = replace(QUESTION, answer="She paid in full.")
    assert not exam.examine(FairlySure("Answer: Nothing."), "auto", lesson, SPECS, TRAINING).passed


def test_a_search_for_somebody_else_does_not_get_the_lessons_rows():
    model = FairlySure('Call: list_orders {"customer": "kettle"}', "Answer: None.")
    assert not exam.examine(model, "auto", QUESTION, SPECS, TRAINING).passed and model.saw("Result: []")
