"""The API's routes for lessons. They are kept where the server was told to, and no request names a file."""

import contextlib
import hashlib

from fastapi import APIRouter

from footwork import Lesson, Run, SetupError
from footwork.core.text import as_json
from footwork.lessons.book import Lessons, misfit
from footwork.lessons.format import to_line
from footwork.lessons.teaching import lesson_of
from footwork.server.api.shapes import LessonCallView, LessonView
from footwork.server.background import BackgroundRuns
from footwork.server.errors import ApiError


def add_lesson_routes(api: APIRouter, runs: BackgroundRuns) -> None:
    lessons = runs.served.lessons

    @api.get("/lessons")
    def list_lessons() -> list[LessonView]:
        """Oldest first."""
        views = [_view(lesson, misfit(lesson, runs.served.setup.tools)) for lesson in lessons or ()]
        latest = {view.task: view for view in views if not view.problem}
        for view in views:
            if not view.problem and latest[view.task] is not view:
                view.status = "replaced"
        return views

    @api.post("/runs/{run_id}/teach", status_code=201)
    def teach(run_id: str) -> LessonView:
        """Keep a run that is done as a lesson, from the next run on. The reply is what was saved."""
        if not lessons:
            raise SetupError("This server has nowhere to keep a lesson. Start it with --lessons lessons.jsonl.")
        lesson = runs.served.teach(runs.get(run_id))
        return _view(lesson, misfit(lesson, runs.served.setup.tools))

    @api.delete("/lessons/{lesson_id}", status_code=204)
    def remove_lesson(lesson_id: str) -> None:
        found = next((lesson for lesson in lessons or () if _id_of(lesson) == lesson_id), None)
        if not (lessons and found):
            raise ApiError(404, "not_found", f"There is no lesson {lesson_id!r}. /api/lessons lists those there are.")
        lessons.remove(found)


def is_taught(run: Run, lessons: Lessons | None) -> bool:
    """Whether the run's lesson is the latest for its task, so that teaching it again would change nothing."""
    with contextlib.suppress(SetupError):  # The run has no answer, or the file is damaged.
        if lessons:
            lesson = lesson_of(run.state)
            return [one for one in lessons if one.task == lesson.task][-1:] == [lesson]
    return False


def _id_of(lesson: Lesson) -> str:
    return hashlib.sha256(to_line(lesson).encode()).hexdigest()[:12]


def _view(lesson: Lesson, problem: str) -> LessonView:
    return LessonView(
        id=_id_of(lesson),
        task=lesson.task,
        calls=[LessonCallView(**vars(call), arguments_json=as_json(call.arguments)) for call in lesson.calls],
        answer=lesson.answer,
        outcome=lesson.outcome,
        status="skipped" if problem else "in_use",
        problem=problem,
    )
