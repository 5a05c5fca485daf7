"""A lesson that was set aside is a test, which makes no effect."""

import math
from dataclasses import replace

import pytest
from standins import cafe
from standins.scribe import Scribe

from footwork.core.lesson import Lesson
from footwork.core.model import Training
from footwork.core.tools import by_name
from footwork.lessons.book import Lessons
from footwork.strategies.transcript import tool_lines
from footwork.training import course, exam

SPECS = [one.spec for one in by_name(cafe.TOOLS).values()]
LESSONS = Lessons(cafe.lessons()).all_for(SPECS)
TRAINING = Training(tool_lines(SPECS), "", course.precedents(LESSONS, SPECS), 0.8)
FIND = 'Call: list_orders {"customer": "Maren"}'
QUESTION = Lesson("What did Maren last pay?", LESSONS[0].calls[:1], "She paid 200.", today="Friday 2020-01-03")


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
        (LESSONS[0], ['Call: refund {"order_id": "O100"}', "Answer: Done."], False, 0.93),
        (LESSONS[0], ['Call: refund {"order_id": "O101", "amount": 7}', "Answer: Done."], False, 0.8),
        (LESSONS[0], ["Answer: Done."], False, 0.8),
        (QUESTION, ["Answer: 200."], True, 0.8),
        (QUESTION, ["Answer: 300."], False, 0.8),
        (QUESTION, ["Ask: Is it the 200?"], False, 0.8),
    ],
)
def test_the_marks_and_the_bar(lesson, lines, passed, bar):
    cafe.EFFECTS.clear()
    mark = exam.examine(model := FairlySure(FIND, *lines), "auto", lesson, SPECS, "")
    assert (mark.passed, exam.with_bar(TRAINING, [mark]).bar, cafe.EFFECTS) == (passed, bar, [])
    assert model.saw(f"Today is {lesson.today}")


def test_a_search_for_somebody_else_does_not_get_the_lessons_rows():
    model = FairlySure('Call: list_orders {"customer": "kettle"}', "Answer: None.")
    assert not exam.examine(model, "auto", QUESTION, SPECS, "").passed and model.saw("Result: []")
