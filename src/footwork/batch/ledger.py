"""What is known of one file's batch. It is on disk, so memory does not grow with the file.

The journal holds the runs. This holds which were begun and how each came out, so that going on need not read them all
again, and so that a run is still known after its row has been edited away.
"""

import contextlib
import json
import sqlite3
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

import filelock

from footwork._support import paths
from footwork.batch import identity
from footwork.batch.rows import Cells, Row
from footwork.core import numbers
from footwork.core.errors import JournalError, SetupError

PENDING, INTERRUPTED, SKIPPED, DELETED = "pending", "interrupted", "skipped", "deleted"
"""A row's statuses beside those of a run: not begun, begun and not seen to an end, with no task, and erased."""
FINAL = ("done", "limit", DELETED)

_SCHEMA = """
pragma journal_mode = wal;
pragma synchronous = normal;
pragma temp_store = file;
create table if not exists runs (
    run text primary key, status text not null, answer text, tokens integer not null, effect text not null,
    excused integer not null default 0, outcome text, cost real);
create table if not exists facts (name text primary key, value text not null);
create table if not exists allowed (run text primary key) without rowid;
create temp table rows (number integer primary key, line integer, run text unique, task text, cells text);
create temp table copies (task text primary key, count integer) without rowid;
"""
_JOINED = "from rows left join runs using (run)"
_STATUS = f"iif(task = '', '{SKIPPED}', coalesce(status, '{PENDING}'))"
_OUTCOME = "run, status, answer, tokens, effect, outcome, cost"
_ADD_OUTCOMES = """
begin;
alter table runs add column outcome text;
update runs set outcome = case status when 'done' then 'completed' when 'limit' then 'gave_up' end;
commit;
"""


@dataclass(frozen=True)
class Outcome:
    run: str
    status: str = INTERRUPTED
    answer: str | None = None
    tokens: int = 0
    effect: str = ""
    """The first call with effects that the run began."""
    outcome: str | None = None
    cost: float | None = 0.0


@dataclass(frozen=True)
class Job:
    line: int
    task: str
    so_far: Outcome


class Ledger:
    def __init__(self, db: sqlite3.Connection, file: str) -> None:
        self._db, self._file, self._last = db, file, 0

    @contextlib.contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        with self._db:
            self._db.execute("begin")
            yield

    def fact(self, name: str) -> Any:
        found = self._db.execute("select value from facts where name = ?", (name,)).fetchone()
        return json.loads(found[0]) if found else None

    def remember(self, name: str, value: object) -> None:
        self._db.execute("replace into facts values (?, ?)", (name, json.dumps(value)))

    def prefix(self, setup: object) -> str:
        """How the ids of the batch's runs begin. A file that was renamed keeps the one that it had."""
        return identity.prefix(self.fact("file") or self._file, setup)

    def is_unbegun(self, run_id: str) -> bool:
        """Whether the run is that of a row, has not begun, and has not been allowed to repeat an effect."""
        sql = f"select 1 {_JOINED} where run = ? and status is null and run not in (select run from allowed)"
        return bool(self._db.execute(sql, (run_id,)).fetchone())

    def of_other_files(self) -> Iterator[Outcome]:
        """The runs of all other batches that had effects, or are unfinished and still may."""
        for other in (one for one in _ledgers() if one._file != self._file):
            with contextlib.suppress(sqlite3.Error):
                sql = f"select run, status, null, 0, effect from runs where effect != '' or status not in {FINAL}"
                yield from (Outcome(*row) for row in other._db.execute(sql))

    def load(self, rows: Iterable[Row], setup: object, limit: int | None) -> None:
        """Copy the rows, so that the file may change meanwhile. Only the first `limit` tasks are to be run."""
        prefix, tasks = self.prefix(setup), 0
        count = "insert into copies values (?, 1) on conflict do update set count = count + 1 returning count"
        for number, row in enumerate(rows, 1):
            run = None
            if row.task:
                [(copy,)] = self._db.execute(count, (key := identity.of_task(row.task),))
                run, tasks = prefix + identity.of_row(key, copy), tasks + 1
            if limit is None or tasks <= limit:
                self._last = number
            cells = numbers.dumps(row.cells).encode(errors="backslashreplace").decode()
            self._db.execute("insert into rows values (?, ?, ?, ?, ?)", (number, row.line, run, row.task, cells))

    def counts(self, *, within_limit: bool = False) -> Counter[str]:
        return self._tally(_STATUS, within_limit)

    def outcomes(self, *, within_limit: bool = False) -> Counter[str]:
        return self._tally("outcome", within_limit)

    def _tally(self, what: str, within_limit: bool) -> Counter[str]:
        sql = f"select {what}, count(*) {_JOINED} where {what} is not null and (number <= ? or not ?) group by 1"
        return Counter(dict(self._db.execute(sql, (self._last, within_limit))))

    def tokens(self) -> int:
        return int(self._db.execute(f"select total(tokens) {_JOINED}").fetchone()[0])

    def cost(self) -> float | None:
        """None if the price of any row's tokens is not known."""
        sql = f"select iif(count(*) filter (where cost is null and status is not null), null, total(cost)) {_JOINED}"
        cost: float | None = self._db.execute(sql).fetchone()[0]
        return cost

    def jobs(self) -> Iterator[Job]:
        """The unfinished rows within the limit, in order. Each is a query of its own, as writes come in between."""
        sql = f"""select number, line, task, run, {_STATUS}, answer, coalesce(tokens, 0), coalesce(effect, ''),
            outcome, coalesce(cost, 0) {_JOINED}
            where number > ? and number <= ? and {_STATUS} not in {(*FINAL, SKIPPED)} order by number limit 1"""
        number = 0
        while found := self._db.execute(sql, (number, self._last)).fetchone():
            number, line, task, *outcome = found
            yield Job(line, task, Outcome(*outcome))

    def record(self, outcome: Outcome) -> None:
        self._db.execute(f"replace into runs ({_OUTCOME}) values (?, ?, ?, ?, ?, ?, ?)", astuple(outcome))

    def loose_ends(self) -> Iterator[tuple[Outcome, bool]]:
        """The runs that are unfinished, or that had effects and have lost their row, and whether each has a row."""
        sql = f"""select {_OUTCOME}, number is not null from runs left join rows using (run)
            where not excused and (status not in {FINAL} or (number is null and effect != ''))"""
        return ((Outcome(*outcome), bool(has_row)) for *outcome, has_row in self._db.execute(sql))

    def allow_repeats(self) -> None:
        """For the rows as they are now, however many commands it takes to run them."""
        self._db.execute("insert or ignore into allowed select run from rows where run is not null")
        self._db.execute("update runs set excused = not exists (select 1 from rows where rows.run = runs.run)")

    def reclaim(self) -> None:
        """A run whose row has come back counts again if the row is edited again."""
        self._db.execute("update runs set excused = 0 where excused and run in (select run from rows)")

    def results(self) -> Iterator[tuple[Cells, list[str | None]]]:
        """Every row's cells, with its answer, status, run and outcome."""
        sql = f"select cells, answer, {_STATUS}, runs.run, outcome {_JOINED} order by number"
        return ((numbers.loads(cells), added) for cells, *added in self._db.execute(sql))


@contextlib.contextmanager
def ledger_of(tasks: Path) -> Iterator[Ledger]:
    """The ledger of a file of tasks, for one process at a time."""
    name = identity.of_file(tasks)
    path = _path_of(name)
    with contextlib.ExitStack() as held:
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            held.enter_context(filelock.FileLock(path.with_suffix(".lock"), timeout=0))
        except filelock.Timeout:
            raise SetupError(f"A batch of {tasks} is already running. Wait for it, or stop it with Ctrl-C.") from None
        except OSError as error:
            raise JournalError(f"Cannot use {path.parent}: {error.strerror}. Check FOOTWORK_HOME.") from error
        try:
            place, content = str(tasks.resolve()), identity.of_content(tasks)
            db = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
            held.callback(db.close)
            if not db.execute("select 1 from sqlite_master").fetchone():
                _take_over_from_old_name(db, content)
            db.executescript(_SCHEMA)
            _upgrade(db)
            ledger = Ledger(db, name)
            for fact, value in {"file": ledger.fact("file") or name, "place": place, "content": content}.items():
                ledger.remember(fact, value)
            yield ledger
        except sqlite3.Error as error:
            raise JournalError(
                f"Cannot use the batch's record {path}: {error}. Free some disk space, or remove that file if it is "
                "damaged, and run the same command again. Finished runs are found again in the journal."
            ) from error


def erase(run_ids: Collection[str]) -> list[str]:
    """Take the runs' answers and calls out of every ledger. Returns the files of tasks that they were rows of.

    Their rows count as finished, so that no effect is repeated.
    """
    sql = f"update runs set answer = null, effect = iif(effect = '', '', 'a tool'), status = '{DELETED}' where run = ?"
    places = []
    for ledger in _ledgers(timeout=30):
        db, held = ledger._db, []
        with contextlib.suppress(sqlite3.Error):  # A damaged ledger must not keep every run from being deleted.
            held = [(one,) for one in run_ids if db.execute("select 1 from runs where run = ?", (one,)).fetchone()]
        if not held:
            continue
        try:
            db.executemany(sql, held)
            db.executescript("vacuum; pragma wal_checkpoint(truncate)")  # Freed pages and the log hold old text.
            places.append(ledger.fact("place") or "a batch")
        except sqlite3.Error as error:
            raise JournalError(f"Cannot erase from {_path_of(ledger._file)}: {error}. Try again later.") from error
    return places


def _upgrade(db: sqlite3.Connection) -> None:
    """Add the columns that an older ledger lacks."""
    columns = [name for (name,) in db.execute("select name from pragma_table_info('runs')")]
    if "outcome" not in columns:
        db.executescript(_ADD_OUTCOMES)
    if "cost" not in columns:
        db.execute("alter table runs add column cost real")


def _path_of(name: str) -> Path:
    return paths.home() / "batches" / f"{name}.db"


def _ledgers(timeout: float = 0) -> Iterator[Ledger]:
    for path in _path_of("*").parent.glob("*.db"):
        with contextlib.closing(sqlite3.connect(path, timeout)) as db:
            yield Ledger(db, path.stem)


def _take_over_from_old_name(new: sqlite3.Connection, content: str) -> None:
    """If a file with these very bytes is gone from where it was, this is that file, and its ledger moves here."""
    for old in _ledgers():
        with contextlib.suppress(sqlite3.Error, filelock.Timeout):
            if old.fact("content") == content and not Path(old.fact("place")).exists():
                path = _path_of(old._file)
                with filelock.FileLock(path.with_suffix(".lock"), timeout=0):
                    old._db.backup(new)
                    old._db.close()
                    path.unlink()
                return
