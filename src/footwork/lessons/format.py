"""A lesson as a line of JSON, which people may write by hand."""

from dataclasses import asdict
from typing import Any, get_args

from footwork.core import numbers
from footwork.core.events import Outcome
from footwork.core.lesson import Lesson, LessonCall
from footwork.core.text import as_json, well_formed


def to_line(lesson: Lesson) -> str:
    fields = asdict(lesson)
    if lesson.outcome == "completed":
        del fields["outcome"]
    if not lesson.today:
        del fields["today"]
    return as_json(fields)


def from_data(data: Any) -> Lesson:
    """Raises `ValueError`. Other keys, such as a comment, are passed over."""
    if not isinstance(data, dict) or not _is_text(data.get("task")):
        raise ValueError('a lesson is an object with some text as its "task"')
    if not _is_text(data.get("answer")):
        raise ValueError('a lesson needs some text as its "answer"')
    if not isinstance(data.get("calls"), list | tuple):
        raise ValueError('a lesson needs a list of "calls", which is [] if no tool is used')
    outcome = data.get("outcome", "completed")
    if outcome not in get_args(Outcome):
        raise ValueError(f'"outcome" is one of {", ".join(get_args(Outcome))}')
    task, answer, today = (well_formed(str(data.get(key) or "")) for key in ("task", "answer", "today"))
    return Lesson(task, tuple(map(_call, data["calls"])), answer, outcome, today)


def _call(data: Any) -> LessonCall:
    if not (isinstance(data, dict) and _is_text(data.get("name")) and isinstance(data.get("arguments", {}), dict)):
        raise ValueError('each call is an object with a tool\'s "name", and its "arguments" as an object')
    result = data.get("result", "Done.")
    try:
        arguments = numbers.loads(well_formed(numbers.dumps(data.get("arguments", {}))))
        return LessonCall(
            data["name"].strip(), arguments, well_formed(result if isinstance(result, str) else numbers.dumps(result))
        )
    except TypeError as error:
        raise ValueError(f"the call of {data['name']} holds a value that JSON cannot ({error})") from error


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())
