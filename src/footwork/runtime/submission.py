"""Validate a task and its options, and turn them into the first events of a run."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

from footwork.core import events as e
from footwork.core.errors import Conflict, SetupError
from footwork.core.state import State
from footwork.core.text import shorten, well_formed
from footwork.journal.base import Journal
from footwork.journal.log import RunLog
from footwork.lessons.book import Lessons
from footwork.lessons.store import LessonSource
from footwork.runtime import attachments as files
from footwork.runtime import ids, lookup, records
from footwork.runtime.driver import Driver

MAX_TASK = 1_000_000
"""The most characters in a task."""
CONSOLE = "console"
"""The `owner` of the console's runs. Whoever uses it is the machine's own user, as at the command line."""


class Submission:
    """A task with its options, checked and ready to be put on record."""

    def __init__(
        self,
        task: str,
        after: State | str | None,
        *,
        history: object = None,
        id: str | None = None,
        instructions: str | None = None,
        lessons: LessonSource | None = None,
        owner: str = "",
        material: str = "",
        dry_run: bool = False,
        attachments: Sequence[files.Source] = (),
    ) -> None:
        if after and history:
            raise SetupError("Give after= for a conversation of Footwork's, or history= for another, but not both.")
        if not isinstance(instructions or "", str) or not isinstance(owner, str) or not isinstance(material, str):
            raise SetupError("instructions, owner and material must be text.")
        self._task, self._owner = checked_task(task), well_formed(owner)
        self._material_at = len(self._task) if material.strip() else None
        if self._material_at:
            self._task = checked_task(f"{self._task}\n\n{material}")
        self.run_id = ids.new() if id is None else ids.require_valid(id)
        self._id_chosen, self._dry_run, self.after = id is not None, bool(dry_run), after
        self._instructions = [well_formed(instructions or "")]
        self._lessons = None if lessons is None else Lessons(lessons)
        self._files = files.loaded(attachments)
        self._past, self._rounds = list[Any](), list[Any]()  # Imported turns, and the calls so far of this one.
        if history:
            from footwork.runtime.history import checked_messages, exchanges_of, instructions_of

            messages = checked_messages(history)
            self._instructions.insert(0, instructions_of(messages))
            self._past = exchanges_of(messages)

    @classmethod
    def of_chat(cls, messages: object, after: State | str | None, id: str | None) -> Self:
        """The last turn of OpenAI-style messages. `after` is a run that stands for the turns before it."""
        from footwork.runtime.history import checked_messages, instructions_of, unanswered_exchanges

        checked = checked_messages(messages)
        *past, last = unanswered_exchanges(checked)
        submission = cls(last.task, after, id=id, instructions=instructions_of(checked), attachments=last.files())
        submission._past, submission._rounds = [] if after else past, last.rounds
        return submission

    def setup(self, driver: Driver) -> e.Setup:
        if self.after and isinstance(self.after, str):
            self.after = records.load_and_recover(driver.journal, self.after).state
        earlier = [turn.task for turn in reversed(self.after.turns[-3:])] if isinstance(self.after, State) else []
        owner = "" if self._owner == CONSOLE else self._owner
        owner = owner or (self.after.setup.owner if isinstance(self.after, State) else "")
        driver = replace(driver, lessons=self._lessons) if self._lessons else driver
        setup = driver.new_setup(self._task, earlier, owner)
        instructions = "\n\n".join(filter(None, [setup.instructions, *self._instructions]))
        return replace(setup, instructions=instructions, dry_run=self._dry_run)

    def is_on_record(self, journal: Journal) -> bool:
        """Whether a run with the chosen id exists already. Raises `SetupError` if it is for another task."""
        if not (self._id_chosen and journal.has(self.run_id)):
            return False
        started = lookup.load(journal, self.run_id).turn.started
        if (task := started.task) != self._task:
            raise SetupError(f"Run {self.run_id} is for another task: {shorten(task, 80)!r}. Give this one its own id.")
        if [one.digest for one in started.attachments] != [files.digest(data) for _, data in self._files]:
            raise SetupError(f"Run {self.run_id} has other attachments. Give this one its own id.")
        if started.setup.dry_run != self._dry_run:
            raise SetupError(f"A dry run and a real one cannot share the id {self.run_id}. Give this one its own.")
        return True

    def is_slow(self, driver: Driver) -> bool:
        """Whether `first_events` may have to wait for a file, a database or OCR."""
        return driver.setup_may_block or bool(self._files) or any(one.pictures for one in self._past)

    def first_events(self, driver: Driver) -> list[e.Event]:
        """The run's `Started`, with the events of any imported turns before it and of any imported calls after it."""
        abilities = driver.abilities.get(driver.model.name)
        past, steps = list[e.Event](), list[e.Event]()
        if self._past or self._rounds:
            from footwork.runtime.history import past_steps, past_turns

            past, steps = past_turns(self._past, abilities), past_steps(self._rounds)
        attached = tuple(files.attachment(name, data, abilities) for name, data in self._files)
        checked_task(self._task + "".join(one.text for one in attached))
        started = e.Started(self.run_id, self._task, self.setup(driver), owner=self._owner, id_chosen=self._id_chosen)
        return [*past, replace(started, material_at=self._material_at, attachments=attached), *steps]

    def record(self, driver: Driver, opening: list[e.Event] | None = None) -> RunLog:
        return records.submit(driver.journal, opening or self.first_events(driver), self._earlier(driver.journal))

    def record_once(self, driver: Driver) -> str:
        """Record the run, unless it is on record already, and return its id."""
        try:
            if not self.is_on_record(driver.journal):
                self.record(driver)
        except Conflict:  # Someone else has just taken this id.
            self.is_on_record(driver.journal)
        return self.run_id

    def _earlier(self, journal: Journal) -> State | None:
        after = self.after
        if not isinstance(after, State):
            return None
        if not journal.has(after.run_id):  # Deleted, or from another journal, so store its events again.
            RunLog(journal, State(after.events)).commit(after.events)
        is_current = lookup.ends_with(journal, after.run_id, after.events, len(after.events))
        return after if is_current else records.load_and_recover(journal, after.run_id).state


def checked_task(task: object) -> str:
    """Return the task as storable text, or raise `SetupError` if it is empty or too long."""
    if isinstance(task, list):
        raise SetupError("The task must be text. Earlier messages go in history=.")
    if not isinstance(task, str) or not task.strip():
        raise SetupError("The task is empty. Say what the model should do.")
    if len(task) > MAX_TASK:
        raise SetupError(f"The task has {len(task):,} characters; the limit is {MAX_TASK:,}. Let a tool read it.")
    return well_formed(task)
