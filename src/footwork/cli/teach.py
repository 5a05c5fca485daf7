"""`footwork teach`: keep a run as a lesson."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Option

from footwork._support import paths
from footwork.cli import options as o
from footwork.cli.output import Output, output
from footwork.core.errors import SetupError
from footwork.core.lesson import Lesson
from footwork.lessons.book import Lessons
from footwork.lessons.format import to_line
from footwork.lessons.teaching import is_confirmed, lesson_of, stands_alone
from footwork.runtime import lookup

USUAL_FILE = "lessons.jsonl"


@dataclass(frozen=True)
class TeachFlags(o.JournalFlags):
    lessons: Annotated[
        str | None, Option(metavar="FILE", help=f"Where it goes. [default: the run's own, or {USUAL_FILE}]")
    ] = None


@o.with_flags
def teach(
    name: Annotated[str, o.run_argument("A run's id, the start of it, or 'last'.", "[RUN]")] = "",
    confirmed: Annotated[
        bool, Option("--confirmed", help="Every run in which a person allowed, corrected or denied an effect.")
    ] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Show the lesson, and save nothing.")] = False,
    *,
    flags: TeachFlags,
) -> None:
    """Keep a run that went well as a lesson for later runs. What is saved is shown, with its secrets masked."""
    if bool(name) == confirmed:
        raise SetupError("Name a run, such as 'last', or give --confirmed, but not both.")
    with output() as out:
        if confirmed:
            return _teach_confirmed(flags, dry_run, out)
        state = lookup.load_for_display(flags.open_journal(), name)
        lesson = lesson_of(state)
        file = flags.lessons or state.setup.lesson_file or flags.filled().lessons
        if not dry_run:
            Lessons(file or USUAL_FILE).add(lesson)
        show(lesson, "" if dry_run else file or USUAL_FILE, out)
        if not (file or dry_run):
            out.trace.line("next", f"use it with --lessons {USUAL_FILE}, or name that file in footwork.toml")


def _teach_confirmed(flags: TeachFlags, dry_run: bool, out: Output) -> None:
    """A journal holds the runs of all the user's projects, so only those of this folder count."""
    file, folder = flags.filled().lessons or USUAL_FILE, str(Path.cwd())
    book, journal = Lessons(file), flags.open_journal()
    known = {lesson.task for lesson in book}
    turns = [run.turn for run in reversed(lookup.top_level(journal, "done", None))]
    confirmed = [turn for turn in turns if turn.started.setup.folder == folder and is_confirmed(turn)]
    # A run is gathered once, so that a lesson which the user has deleted stays so. A new file gets them all again.
    mark = paths.home() / "taught" / hashlib.sha256(os.fsencode(book.path or "")).hexdigest()[:16]
    gathered = set(mark.read_text("utf-8").split()) if Path(file).expanduser().exists() and mark.exists() else set()
    states = [lookup.load(journal, turn.run_id) for turn in confirmed if turn.run_id not in gathered]
    if earlier := len(confirmed) - len(states):
        out.trace.line("note", f"{earlier} runs were gathered before; a new --lessons file would get them again")
    found = list(map(lesson_of, states))
    whole = [lesson for lesson, state in zip(found, states, strict=True) if stands_alone(lesson, state)]
    if len(whole) < len(found):
        out.trace.line("note", f"{len(found) - len(whole)} runs are left out, as they lean on earlier turns")
    # A lesson that is in the file already may have been corrected by hand.
    new = [lesson for task, lesson in {one.task: one for one in whole}.items() if task not in known]
    for lesson in new:
        out.file(to_line(lesson), is_json=True)
    if not dry_run:
        book.add(*new)
        mark.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        mark.write_text("\n".join(gathered | {turn.run_id for turn in confirmed}), "utf-8")
    saved = "would be saved" if dry_run else "saved"
    runs = f"{len(confirmed)} confirmed runs in this folder"
    out.trace.line("taught", f"of {runs}, {len(new)} new lessons {saved} in {file}")


def show(lesson: Lesson, file: str, out: Output) -> None:
    out.file(to_line(lesson), is_json=True)
    if lesson.outcome == "gave_up":
        out.trace.line("warning", "this run gave up, so the lesson teaches the model to give up on such tasks")
    if file:
        out.trace.line("taught", f"saved in {file}. It holds real results, so read it before you share it")
