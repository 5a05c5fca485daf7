"""The journal as a schema in PostgreSQL, which any number of machines may share."""

import re
import zlib
from collections.abc import Sequence
from contextlib import AbstractContextManager

from footwork.core.errors import Conflict, JournalError
from footwork.core.events import Event, Status
from footwork.journal import codec
from footwork.journal.base import Journal, Summary, TakenOver, missing
from footwork.journal.postgres.connection import Connection
from footwork.journal.postgres.leases import EXPIRY, Leases
from footwork.journal.queries import found_in, like, searched, summaries, summary_of

FORMAT = 1

_SCHEMA = f"""
    create table footwork.journal (
        format integer not null, id uuid not null, lease_seconds real not null check (lease_seconds >= 1));
    insert into footwork.journal values ({FORMAT}, gen_random_uuid(), 30);
    -- A run's first `shared` events are its parent's, and `length` counts those too.
    create table footwork.runs (
        number bigint generated always as identity unique, id text collate "C" primary key, parent text collate "C",
        shared integer not null, length integer not null, task text not null, model text not null, status text not null,
        started double precision not null, answer text, cluster text);
    create index on footwork.runs (parent) where parent is not null;
    create table footwork.events (
        run text collate "C", position integer, body text not null, checksum bigint not null,
        primary key (run, position));
    create table footwork.leases (
        run text collate "C" primary key, token text not null, holder text not null, expires timestamptz not null)"""
_TABLES = """
    select relname from pg_class join pg_namespace on pg_namespace.oid = relnamespace
    where nspname = 'footwork' and relkind = 'r'"""
_ONE_AT_A_TIME = f"select pg_advisory_xact_lock({int.from_bytes(b'Footwork')})"

# Renewing the lease locks its row, so a takeover comes wholly before this write or wholly after it.
_APPEND = f"""
    with lease as (
        update footwork.leases set expires = {EXPIRY} where run = %(id)s and token = %(token)s returning 1),
    fence as (select %(token)s::text is null or exists (select from lease) as passed),
    line as ({{line}} returning id),
    added as (
        insert into footwork.events select id, %(at)s + place - 1, body, checksum
        from line, unnest(%(bodies)s::text[], %(checksums)s::bigint[]) with ordinality as new (body, checksum, place))
    select passed, exists (select from line) from fence"""
_NEW = _APPEND.format(
    line="""
    insert into footwork.runs (id, parent, shared, length, task, model, status, started, answer)
    select %(id)s, %(parent)s, %(at)s, %(length)s, %(task)s, %(model)s, %(status)s, %(started)s, %(answer)s from fence
    where passed and (%(parent)s::text is null or exists (select from footwork.runs where id = %(parent)s for share))
    on conflict (id) do nothing"""
)
_MORE = _APPEND.format(
    line="""
    update footwork.runs set length = %(length)s, model = %(model)s, status = %(status)s, answer = %(answer)s
    from fence where passed and id = %(id)s and length = %(at)s"""
)
_READ = """
    with recursive owners as (
        select id, parent, shared, length, length as until from footwork.runs where id = %(id)s
        union all
        select runs.id, runs.parent, runs.shared, heir.length, least(heir.until, heir.shared)
        from owners heir join footwork.runs on runs.id = heir.parent where heir.shared > %(start)s)
    select length, body, checksum from owners left join lateral (
        select * from footwork.events where run = id and position >= %(start)s and position < until order by position
    ) own on true order by position"""
_DELETE = (
    """insert into footwork.events select child.id, position, body, checksum from footwork.runs child
    join footwork.events on run = child.parent and position < child.shared where child.parent = %(id)s""",
    """update footwork.runs child set parent = gone.parent, shared = least(child.shared, gone.shared)
    from footwork.runs gone where gone.id = %(id)s and child.parent = gone.id""",
    "delete from footwork.events where run = %(id)s",
    "delete from footwork.runs where id = %(id)s",
)


class PostgresJournal(Journal):
    def __init__(self, url: str) -> None:
        self._db = Connection(url)
        self.name = self._db.name
        tables = {name for (name,) in self._db.ask(_TABLES)} or self._create()
        about = self._db.ask("select to_jsonb(journal) from footwork.journal") if "journal" in tables else []
        facts = about[0][0] if about else {}
        if not isinstance(version := facts.get("format"), int):
            raise JournalError(
                f"{self.name} has a schema footwork that is not a Footwork journal. Give the journal its own database."
            )
        if version > FORMAT:
            raise JournalError(
                f"{self.name} has format {version}, from a newer Footwork; this one reads up to {FORMAT}. "
                "Upgrade Footwork to open it. The database was not changed."
            )
        self.id: str = facts["id"]
        """The same by whichever URL the journal is reached."""
        self.leases = Leases(self._db, facts["lease_seconds"])

    def append(self, summary: Summary, at: int, events: Sequence[Event], *, parent: str | None = None) -> None:
        bodies = [codec.encode(event) for event in events]
        values = {name: _storable(value) if isinstance(value, str) else value for name, value in vars(summary).items()}
        values |= {"at": at, "length": at + len(bodies), "parent": parent}
        values |= {"bodies": bodies, "checksums": [zlib.crc32(body.encode()) for body in bodies]}
        values |= {"token": self.leases.token(summary.id), "seconds": self.leases.seconds}
        losses = self._db.losses
        [(passed, written)] = self._db.ask(_NEW if parent or not at else _MORE, values)
        if not passed:
            raise TakenOver(summary.id)
        if written:
            return
        # A connection that broke may have lost only the answer, and then the statement was repeated in vain.
        if losses != self._db.losses and self.has(summary.id) and self._bodies(summary.id, at)[: len(bodies)] == bodies:
            return
        raise missing(parent) if parent and not self.has(parent) else Conflict(f"Run {summary.id} has moved on.")

    def read(self, run_id: str, start: int = 0) -> list[Event]:
        return [codec.decode(body) for body in self._bodies(run_id, start)]

    def has(self, run_id: str) -> bool:
        return bool(self._db.ask("select 1 from footwork.runs where id = %(id)s", {"id": _storable(run_id)}))

    def claim(self, run_id: str) -> AbstractContextManager[None]:
        return self.leases.claim(_storable(run_id))

    def claims(self) -> dict[str, bool]:
        return dict(self._db.ask("select run, expires >= clock_timestamp() from footwork.leases"))

    def search(self, text: str) -> set[str]:
        with self._db.apart() as db, db.cursor("search") as rows:
            rows.execute(f"""{searched("footwork.")} and body collate "C" ilike %s""", [like(text)])
            return found_in(rows, text)

    def delete(self, run_id: str) -> None:
        values = {"id": _storable(run_id)}
        with self.claim(run_id), self._db.apart() as db:
            db.execute(_ONE_AT_A_TIME)  # Or events could be handed to a fork that is itself being deleted.
            if not db.execute("select 1 from footwork.runs where id = %(id)s for update", values).fetchone():
                raise missing(run_id)
            for statement in _DELETE:
                db.execute(statement, values)

    def assign(self, run_id: str, cluster: str) -> None:
        """Note the address of the cluster whose workers drive the run."""
        self._db.ask("update footwork.runs set cluster = %(to)s where id = %(id)s", {"id": run_id, "to": cluster})

    def cluster_of(self, run_id: str) -> str | None:
        rows = self._db.ask("select cluster from footwork.runs where id = %(id)s", {"id": run_id})
        return rows[0][0] if rows else None

    def _bodies(self, run_id: str, start: int) -> list[str]:
        if not (rows := self._db.ask(_READ, {"id": _storable(run_id), "start": start})):
            raise missing(run_id)
        sound = [body for _, body, checksum in rows if body is not None and zlib.crc32(body.encode()) == checksum]
        if len(sound) != max(rows[0][0] - start, 0):
            raise JournalError(
                f"The journal {self.name} is damaged (run {run_id} has lost or changed events). "
                "It was left as it is. Restore a backup, or delete that run."
            )
        return sound

    def _create(self) -> set[str]:
        """Returns the tables, which another process may have made first."""
        with self._db.apart() as db:
            db.execute(_ONE_AT_A_TIME)
            [(encoding, schema)] = db.execute("select getdatabaseencoding(), to_regnamespace('footwork')")
            if encoding != "UTF8":
                raise JournalError(
                    f"{self.name} is encoded as {encoding}, which cannot hold every text. "
                    "Give the journal a database made with: createdb --encoding UTF8 --template template0 NAME"
                )
            if not db.execute(_TABLES).fetchall():
                # "If not exists" would need a right that the owner of a ready-made schema may lack.
                db.execute(_SCHEMA if schema else f"create schema footwork; {_SCHEMA}")
            return {name for (name,) in db.execute(_TABLES)}

    def list(self, prefix: str = "", limit: int | None = None, status: Status | None = None) -> Sequence[Summary]:
        return self._summaries(
            """(%(prefix)s = '' or id >= %(prefix)s and id < %(prefix)s || chr(1114111))
            and (%(status)s::text is null or status = %(status)s) order by number desc limit %(limit)s""",
            {"prefix": _storable(prefix), "status": status and status.value, "limit": limit},
        )

    def children(self, run_id: str) -> Sequence[Summary]:
        return self._summaries("parent = %(id)s order by number desc", {"id": _storable(run_id)})

    def _summaries(self, where: str, values: dict[str, object]) -> Sequence[Summary]:
        return [summary_of(*row) for row in self._db.ask(f"{summaries('footwork.')} where {where}", values)]


def _storable(text: str) -> str:
    """PostgreSQL's text cannot hold these. An event keeps them all the same, as JSON escapes."""
    return re.sub("[\0\ud800-\udfff]", "\ufffd", str(text))
