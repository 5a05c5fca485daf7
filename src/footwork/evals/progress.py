"""The outcomes of an evaluation so far, kept until it is over, so that one which was interrupted goes on."""

import json
from collections.abc import Collection, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from footwork.core.errors import JournalError
from footwork.evals.judge import Task
from footwork.evals.trials import Outcome
from footwork.journal.base import Journal
from footwork.runtime import lookup


class Progress:
    """The file's first line has the id, and in release 1 all the outcomes. Each later line has one outcome."""

    def __init__(self, path: Path) -> None:
        self.path, self.id = path, ""
        self.outcomes: dict[str, dict[str, Outcome]] = {}
        if not path.exists():
            return
        try:
            first, *later = path.read_bytes().split(b"\n")
            saved = json.loads(first)
            self.id = saved["id"]
            rows = [(name, one) for name, some in saved.get("by", {}).items() for one in some]
            for line in later:
                if line.endswith(b"}]"):  # A crash may have cut one short. Its task is then judged again.
                    rows.append(json.loads(line))
            for name, one in rows:
                self.outcomes.setdefault(name, {})[one["task"]] = Outcome(**one)
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise JournalError(f"Cannot read the progress in {path}. Remove it: the journal has the runs.") from error

    def begin(self, round_id: str) -> None:
        self.id, self.outcomes = round_id, {}
        self._write("w", {"id": round_id})

    def add(self, contestant: str, outcome: Outcome) -> None:
        self.outcomes.setdefault(contestant, {})[outcome.task] = outcome
        self._write("a", [contestant, asdict(outcome)])

    def close(self) -> None:
        self.path.unlink(missing_ok=True)

    def _write(self, mode: str, value: Any) -> None:
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self.path.open(mode, encoding="ascii") as file:
                file.write(("\n" if mode == "a" else "") + json.dumps(value))
        except OSError as error:
            raise JournalError(f"Cannot write {self.path}: {error.strerror}. Free some space and run again.") from error


def open_progress(
    folder: Path, key: str, journal: Journal, tasks: Sequence[Task], contestants: Collection[str], *, fresh: bool
) -> Progress:
    """An evaluation's rounds are numbered, so that the journal alone can tell whether the last one is unfinished."""
    path = folder / f"{key}.jsonl"
    if fresh:
        path.unlink(missing_ok=True)
    progress = Progress(path)
    if progress.id:
        return progress
    if not fresh and (old := _of_release_1(folder, journal, tasks, contestants)):
        return old
    rounds = 0
    while journal.list(f"eval-{key}.{rounds + 1}-", 1):
        rounds += 1
    last_trial = f"eval-{key}.{rounds}-{len(tasks) * len(contestants)}"
    is_over = fresh or not rounds or (journal.has(last_trial) and not _was_cut_off(journal, last_trial))
    progress.begin(f"{key}.{rounds + is_over}")
    return progress


def _was_cut_off(journal: Journal, run_id: str) -> bool:
    return lookup.load(journal, run_id).status in ("running", "cancelled")


def _of_release_1(
    folder: Path, journal: Journal, tasks: Sequence[Task], contestants: Collection[str]
) -> Progress | None:
    """Its file was named by a digest of the tools' schemas, which may be written otherwise today."""
    for path in folder.glob("[0-9a-f]" * 16):
        old = Progress(path)
        firsts = journal.list(f"eval-{old.id}-")[-1:]
        is_ours = all(lookup.load(journal, line.id).turn.task == tasks[0].prompt for line in firsts)
        done = {task for outcomes in old.outcomes.values() for task in outcomes}
        if firsts and is_ours and old.outcomes.keys() <= set(contestants) and done <= {task.id for task in tasks}:
            return old
    return None
