"""`train`: check the lessons, fit an adapter, test it, and put it in place if it is better."""

import contextlib
import hashlib
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from footwork._support.extras import require
from footwork._support.threads import wait_for
from footwork.core.errors import SetupError
from footwork.core.events import Seat, Setup
from footwork.core.lesson import Lesson
from footwork.core.model import Model, Training
from footwork.core.rules import whole_number
from footwork.core.tools import ToolSpec, by_name
from footwork.evals.cache import Cached
from footwork.guard.orders import MIN_CONFIDENCE
from footwork.lessons.book import Lessons
from footwork.lessons.store import LessonSource
from footwork.models import load_model
from footwork.models.local import weights
from footwork.models.local.adapters import CHECKPOINT, RECORD, Record, Scores, read_record, write_record
from footwork.models.local.engine import require_engine, unload_unused
from footwork.models.local.progress import say, steps_shown
from footwork.models.names import as_model
from footwork.runtime.briefs import briefs_for
from footwork.strategies.transcript import heading, tool_lines
from footwork.training import course, exam
from footwork.training.teacher import more_lessons

BASE = "HuggingFaceTB/SmolLM3-3B"
FEWEST_LESSONS = 10
EXAMPLES = 320
CANDIDATE, TEACHERS_LESSONS = "candidate", "teacher.jsonl"


@dataclass(frozen=True)
class Trained:
    """What came of `train`."""

    folder: Path
    """Where the new model is: in the folder that was named, or else in `candidate` inside it."""
    is_in_place: bool
    record: Record

    @property
    def model(self) -> str:
        """Its name, for `Agent` or `-m`."""
        return f"local:{self.folder}"


def train(
    lessons: LessonSource,
    tools: Iterable[Callable[..., Any]],
    output: str | os.PathLike[str],
    *,
    base: str = BASE,
    instructions: str = "",
    examples: int = EXAMPLES,
    teacher: str | Model | None = None,
    count: int = 200,
    yes: bool = False,
) -> Trained:
    """Train a local model on solved tasks. If it is stopped, the same call goes on where it was.

    Args:
        lessons: A JSON Lines file, or a list.
        tools: The functions that the model will be run with. Only a `teacher` calls any, and only the read-only ones.
        output: The folder for the model. One that is there already is replaced only by a better one.
        base: A model in safetensors, as OWNER/REPO or a folder.
        instructions: Those that the model will be run with.
        examples: How many varied copies of lessons it is trained on. The time grows in step with it.
        teacher: A large model, which writes more lessons.
        count: How many it writes.
        yes: Do not ask before tools, lessons and results are sent to the teacher.
    """
    for module in ("torch", "transformers", "peft"):
        require(module, "train", "Training")
    require_engine()
    whole_number(1).check("examples", examples)
    whole_number(1).check("count", count)
    folder, named = Path(output).expanduser().absolute(), list(by_name(tools).values())
    specs = [tool.spec for tool in named]
    book, old = Lessons(lessons), read_record(folder)
    if book.path and not book.path.exists():
        raise SetupError(f"There is no file of lessons at {book.path}. Check the path, or make it with footwork teach.")
    known = book.all_for(specs)
    _require_enough(len({lesson.task for lesson in known}) + (count if teacher else 0))
    if not any(spec.read_only for spec in specs):
        say("No tool is marked read_only=True, so the guard and a teacher will take every look-up for an effect.")
    base, source = wait_for(lambda: weights.trainable(base.removeprefix("local:")))
    with _claimed(folder):
        from footwork.training import fitting

        unload_unused()
        written = []
        if teacher:
            fitting.require_room(source, folder)  # Before the teacher is paid.
            file = folder / TEACHERS_LESSONS
            written = more_lessons(as_model(teacher, {}), named, instructions, known, count, file, yes=yes)
        taught, set_aside = course.split(_learnable([*known, *written], specs))
        used = {call.name for lesson in taught for call in lesson.calls}
        if unused := [spec.name for spec in specs if spec.name not in used]:
            say(f"No lesson that is trained on calls {', '.join(unused)}, so the model will be poor at that.")
        unconfirmed = {lesson.task for lesson in written}
        precedents = course.precedents([one for one in taught if one.task not in unconfirmed], specs)
        briefs = Setup(Seat("", ""), briefs=briefs_for("", by_name(named), "")).lasting_briefs
        training = Training(tool_lines(specs), instructions, precedents, MIN_CONFIDENCE, briefs, course.paths(taught))
        texts = course.examples(taught, heading(training), examples)
        digest = hashlib.sha256(ascii((base, heading(training), texts)).encode()).hexdigest()[:12]
        record = Record(base, f"adapter-{digest}.gguf", training, len(taught))
        if old and old.adapter == record.adapter and (folder / old.adapter).exists():
            say("The model has been trained on these lessons already.")
            write_record(record := replace(old, training=replace(training, bar=old.training.bar)), folder)
            return Trained(folder, True, record)

        candidate = _candidate(folder / CANDIDATE, record)
        if not (candidate / record.adapter).exists():
            fitting.fit(source, heading(training), texts, candidate / record.adapter)
        # With other tools or instructions, the old model would only leave each run to its base.
        rival = old if old and heading(old.training) == heading(training) and (folder / old.adapter).exists() else None
        record = _tested(record, candidate, folder if rival else None, set_aside, specs)
        # A tie goes to the new model if it is several times faster, as it is than the base, or has learnt more lessons.
        must_win = bool(rival and rival.lessons >= record.lessons)
        if record.scores.after < record.scores.before + must_win or (old and not record.scores.after):
            return Trained(candidate, False, record)
        shutil.copyfile(candidate / record.adapter, folder / record.adapter)
        write_record(record, folder)
        _clear(candidate)
        if old and old.adapter != record.adapter:
            (folder / Path(old.adapter).name).unlink(missing_ok=True)
        return Trained(folder, True, record)


def _learnable(lessons: Sequence[Lesson], specs: Sequence[ToolSpec]) -> list[Lesson]:
    usable = course.learnable(lessons, specs)
    if cut := len(lessons) - len(usable):
        say(f"{cut} lessons take a value from a result too long to be shown whole, and are left out.")
        _require_enough(len({lesson.task for lesson in usable}))
    return usable


def _require_enough(count: int) -> None:
    if count < FEWEST_LESSONS:
        raise SetupError(
            f"Training takes at least {FEWEST_LESSONS} lessons, and there are {count}. "
            "Gather more with `footwork teach --confirmed`, or have a large model write them with --teacher MODEL."
        )


@contextlib.contextmanager
def _claimed(folder: Path) -> Iterator[None]:
    """The sole right to train into `folder`."""
    import filelock

    try:
        folder.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(folder / ".lock", blocking=False):
            yield
    except filelock.Timeout:
        raise SetupError(f"Another training is writing to {folder}. Wait for it, or name another folder.") from None
    except OSError as error:
        advice = "Put that right and run the command again, or name another folder."
        raise SetupError(f"Cannot write {error.filename or folder}: {error.strerror}. {advice}") from error


def _candidate(folder: Path, record: Record) -> Path:
    """The folder for a model that has yet to be tested. What it holds of any other training is cleared."""
    earlier = read_record(folder)
    if earlier and earlier.adapter != record.adapter:
        _clear(folder)
    folder.mkdir(exist_ok=True)
    write_record(record, folder)
    return folder


def _clear(candidate: Path) -> None:
    """Remove what training put in this folder, and then the folder, unless the user has files in it."""
    if record := read_record(candidate):
        for name in (Path(record.adapter).name, CHECKPOINT, RECORD):
            (candidate / name).unlink(missing_ok=True)
    with contextlib.suppress(OSError):
        candidate.rmdir()


def _tested(record: Record, new: Path, old: Path | None, lessons: list[Lesson], specs: Sequence[ToolSpec]) -> Record:
    """The record with its scores and its bar. Replies are cached, so a test that was stopped soon catches up."""

    def marks(label: str, folder: Path, strategy: str) -> Iterator[exam.Mark]:
        model = Cached(load_model(f"local:{folder}"))
        training = (read_record(folder) or record).training
        with steps_shown(label, len(lessons), 0) as report:
            for done, lesson in enumerate(lessons, 1):
                yield exam.examine(model, strategy, lesson, specs, training)
                report(done, "")

    after = list(marks("Testing the new model", new, "auto"))
    before = list(marks("Testing the old model", old, "auto") if old else marks("Testing the base", new, "steps"))
    scores = Scores(len(lessons), sum(mark.passed for mark in before), sum(mark.passed for mark in after))
    record = replace(record, training=exam.with_bar(record.training, after), scores=scores)
    write_record(record, new)
    return record
