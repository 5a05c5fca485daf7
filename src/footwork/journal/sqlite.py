"""The journal as one SQLite file, which any number of processes on a machine may share."""

import contextlib
import os
import sqlite3
import threading
import time
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from footwork.core.errors import Conflict, JournalError
from footwork.core.events import Event, Status
from footwork.journal import codec, process_locks
from footwork.journal.base import Journal, Summary, missing
from footwork.journal.queries import found_in, like, searched, summaries, summary_of

FORMAT = 1
APPLICATION_ID = int.from_bytes(b"Foot")
BUSY_SECONDS = 30

_SCHEMA = (
    # A run's first `shared` events are its parent's, and `length` counts those too.
    """create table runs (
        number integer primary key autoincrement, id text not null unique, parent text, shared integer not null,
        length integer not null, task text not null, model text not null, status text not null, started real not null,
        answer text)""",
    "create index runs_by_parent on runs (parent) where parent is not null",
    """create table events (
        run text not null, position integer not null, body text not null, checksum integer not null,
        primary key (run, position))""",
    "create table drivers (run text primary key, token text not null) without rowid",
    f"pragma application_id = {APPLICATION_ID}",
    f"pragma user_version = {FORMAT}",
)


class SqliteJournal(Journal):
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        self._drivers = self.path.with_name(f"{self.path.name}-drivers")
        self._lock = threading.RLock()
        self._abandoned: set[str] = set()
        with self._explained():
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Closing any descriptor of a file drops the whole process's locks on it, so only a new file is opened.
            with contextlib.suppress(FileExistsError):
                os.close(os.open(self.path, os.O_CREAT | os.O_EXCL, 0o600))
            self._db = sqlite3.connect(self.path, BUSY_SECONDS, isolation_level=None, check_same_thread=False)
            if self._is_new():
                self._create()
            self._db.execute("pragma synchronous = full")
            self._db.execute("pragma secure_delete = on")

    def __del__(self) -> None:
        if hasattr(self, "_db"):
            self._db.close()

    def append(self, summary: Summary, at: int, events: Sequence[Event], *, parent: str | None = None) -> None:
        bodies = enumerate(map(codec.encode, events), at)
        rows = [(summary.id, position, body, zlib.crc32(body.encode())) for position, body in bodies]
        line = (at + len(rows), summary.model, summary.status.value, summary.answer, summary.id)
        with self._transaction("immediate") as db:
            if parent or not at:
                if parent and not self.has(parent):
                    raise missing(parent)
                sql = "insert or ignore into runs (length, model, status, answer, id, parent, shared, task, started)"
                written = db.execute(f"{sql} values ({'?, ' * 8}?)", (*line, parent, at, summary.task, summary.started))
            else:
                sql = "update runs set length = ?, model = ?, status = ?, answer = ? where id = ? and length = ?"
                written = db.execute(sql, (*line, at))
            if not written.rowcount:
                raise Conflict(f"Run {summary.id} has moved on.")
            db.executemany("insert into events values (?, ?, ?, ?)", rows)

    def read(self, run_id: str, start: int = 0) -> list[Event]:
        rows: list[tuple[bytes, int]] = []
        with self._transaction("deferred") as db:
            lookup = "select parent, shared, length from runs where id = ?"
            if not (run := db.execute(lookup, (run_id,)).fetchone()):
                raise missing(run_id)
            owner, end, length = run_id, run[2], run[2]
            while run and end > start:
                sql = "select cast(body as blob), checksum from events where run = ? and position >= ? and position < ?"
                rows += db.execute(f"{sql} order by position desc", (owner, start, end))
                owner, end = run[0], min(end, run[1])
                run = db.execute(lookup, (owner,)).fetchone()
        if len(rows) != max(length - start, 0) or any(zlib.crc32(body) != checksum for body, checksum in rows):
            raise self._damaged(f"run {run_id} has lost or changed events")
        return [codec.decode(body.decode()) for body, _ in reversed(rows)]

    def has(self, run_id: str) -> bool:
        with self._lock, self._explained():
            return bool(self._db.execute("select 1 from runs where id = ?", (run_id,)).fetchone())

    @contextlib.contextmanager
    def claim(self, run_id: str) -> Iterator[None]:
        with self._transaction("immediate") as db:
            token = process_locks.own_token(self._drivers)
            holder = db.execute("select token from drivers where run = ?", (run_id,)).fetchone()
            # A claim of our own that is no longer in use is one that a full disk kept us from giving up.
            if holder and run_id not in self._abandoned and process_locks.is_alive(self._drivers, holder[0]):
                process = holder[0].partition("-")[0]
                raise Conflict(f"Run {run_id} is being driven by process {process}. Wait for it, or cancel the run.")
            db.execute("replace into drivers values (?, ?)", (run_id, token))
        self._abandoned.discard(run_id)
        try:
            yield
        finally:
            try:
                with self._transaction("immediate") as db:
                    db.execute("delete from drivers where run = ? and token = ?", (run_id, token))
            except JournalError:
                self._abandoned.add(run_id)

    def claims(self) -> dict[str, bool]:
        with self._lock, self._explained():
            tokens = dict(self._db.execute("select run, token from drivers"))
            alive = {token for token in set(tokens.values()) if process_locks.is_alive(self._drivers, token)}
        return {run_id: token in alive and run_id not in self._abandoned for run_id, token in tokens.items()}

    def search(self, text: str) -> set[str]:
        with self._transaction("deferred") as db:
            return found_in(db.execute(f"{searched()} and body like ?", (like(text),)), text)

    def delete(self, run_id: str) -> None:
        with self.claim(run_id), self._transaction("immediate") as db:
            if not (run := db.execute("select parent, shared from runs where id = ?", (run_id,)).fetchone()):
                raise missing(run_id)
            db.execute(
                """insert into events select child.id, position, body, checksum from runs child
                join events on run = child.parent and position < child.shared where child.parent = ?""",
                (run_id,),
            )
            db.execute("update runs set parent = ?, shared = min(shared, ?) where parent = ?", (*run, run_id))
            db.execute("delete from events where run = ?", (run_id,))
            db.execute("delete from runs where id = ?", (run_id,))
        # The write-ahead log keeps old pages for as long as any process has the journal open.
        with self._lock, self._explained():
            if self._db.execute("pragma wal_checkpoint(truncate)").fetchone()[0]:
                raise JournalError(
                    f"Run {run_id} is deleted, but its text stays in {self.path}-wal while another program is "
                    "reading the journal. Close that program."
                )

    def _is_new(self) -> bool:
        """Raises, having changed nothing, for a file that this version must not touch."""
        facts = "select *, (select count(*) from sqlite_master) from pragma_application_id, pragma_user_version"
        application, version, tables = self._db.execute(facts).fetchone()
        if version > FORMAT and application == APPLICATION_ID:
            raise JournalError(
                f"{self.path} has format {version}, from a newer Footwork; this one reads up to {FORMAT}. "
                "Upgrade Footwork to open it. The file was not changed."
            )
        if application != APPLICATION_ID and (tables or application):
            raise JournalError(f"{self.path} is a database, but not a Footwork journal. Give the journal its own file.")
        return not tables

    def _create(self) -> None:
        self.path.chmod(0o600)
        deadline = time.monotonic() + BUSY_SECONDS
        while True:
            try:
                self._db.execute("pragma journal_mode = wal")
                break
            except sqlite3.OperationalError as error:  # This one statement does not wait for its turn by itself.
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)
        with self._transaction("immediate") as db:
            for statement in _SCHEMA if self._is_new() else ():
                db.execute(statement)

    @contextlib.contextmanager
    def _transaction(self, kind: str) -> Iterator[sqlite3.Connection]:
        with self._lock, self._explained():
            self._db.execute(f"begin {kind}")
            try:
                yield self._db
                self._db.execute("commit")
            finally:
                if self._db.in_transaction:
                    self._db.execute("rollback")

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise self._damaged(str(error)) from error
            advice = {
                sqlite3.SQLITE_FULL: "Free some disk space, then resume the run",
                sqlite3.SQLITE_IOERR: "The disk may be full: free some space, then resume the run",
                sqlite3.SQLITE_BUSY: "Close the program that holds it, then resume the run",
            }.get(code, "Check its path and permissions, or move it with FOOTWORK_HOME or journal=")
            cause = getattr(error, "strerror", None) or error
            raise JournalError(
                f"Cannot use the journal {self.path}: {cause}. {advice}. Nothing recorded is lost."
            ) from error

    def _damaged(self, cause: str) -> JournalError:
        return JournalError(
            f"The journal {self.path} is damaged ({cause}). It was left as it is. Restore a backup, salvage it with "
            "the sqlite3 program's .recover, or move it aside to start a new one."
        )

    def list(self, prefix: str = "", limit: int | None = None, status: Status | None = None) -> Sequence[Summary]:
        where, bounds = ("id >= ? and id < ?", [prefix, f"{prefix}\U0010ffff"]) if prefix else ("1", [])
        if status:
            where, bounds = f"{where} and status = ?", [*bounds, status.value]
        return self._summaries(where, bounds, limit)

    def children(self, run_id: str) -> Sequence[Summary]:
        return self._summaries("parent = ?", [run_id], None)

    def _summaries(self, where: str, bounds: Sequence[str], limit: int | None) -> Sequence[Summary]:
        sql = f"{summaries()} where {where} order by number desc limit ?"
        with self._transaction("deferred") as db:
            return [summary_of(*row) for row in db.execute(sql, (*bounds, -1 if limit is None else limit))]
