"""The API's routes for lessons. They are kept where the server was told to, and no request names a file."""

import hashlib

from fastapi import APIRouter

from footwork import Lesson, SetupError
from footwork.lessons.format import to_line
from footwork.server.api.shapes import LessonView
from footwork.server.background import BackgroundRuns
from footwork.server.errors import ApiError


def add_lesson_routes(api: APIRouter, runs: BackgroundRuns) -> None:
    lessons = runs.served.lessons

    @api.get("/lessons")
    def list_lessons() -> list[LessonView]:
        """Oldest first."""
        return [_view(lesson) for lesson in lessons or ()]

    @api.post("/runs/{run_id}/teach", status_code=201)
    def teach(run_id: str) -> LessonView:
        """Keep a run that is done as a lesson, from the next run on. The reply is what was saved."""
        if not lessons:
            raise SetupError("This server has nowhere to keep a lesson. Start it with --lessons lessons.jsonl.")
        return _view(runs.served.teach(runs.get(run_id)))

    @api.delete("/lessons/{lesson_id}", status_code=204)
    def remove_lesson(lesson_id: str) -> None:
        found = next((lesson for lesson in lessons or () if _id_of(lesson) == lesson_id), None)
        if not (lessons and found):
            raise ApiError(404, "not_found", f"There is no lesson {lesson_id!r}. /api/lessons lists those there are.")
        lessons.remove(found)


def _id_of(lesson: Lesson) -> str:
    return hashlib.sha256(to_line(lesson).encode()).hexdigest()[:12]


def _view(lesson: Lesson) -> LessonView:
    return LessonView(id=_id_of(lesson), **vars(lesson))
