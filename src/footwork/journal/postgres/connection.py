"""One connection to PostgreSQL, shared by threads and made again when it breaks."""

import contextlib
import os
import threading
import time
from collections.abc import Iterator, Mapping
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from footwork.core.errors import JournalError
from footwork.journal.postgres import url

Session = psycopg.Connection[tuple[Any, ...]]

RESTART_SECONDS = 10
# Without these, a server that has vanished holds the caller for a quarter of an hour.
_PATIENCE = {"connect_timeout": 10, "keepalives_idle": 10, "keepalives_interval": 5, "tcp_user_timeout": 30_000}
_ADVICE = {
    "53100": "Free some disk space on the server, then resume the run",
    "42501": "Grant this user the right to create a schema there, or to use the schema footwork",
    "25006": "Name the primary server, not a read-only one",
}


class Connection:
    def __init__(self, address: str) -> None:
        self.name = url.shown(address)
        self.losses = 0
        """How often the connection has broken."""
        self._lock = threading.RLock()
        self._open: Session | None = None
        self._pid = os.getpid()
        given = None
        with contextlib.suppress(psycopg.Error, UnicodeError):  # Its message quotes the URL.
            given = conninfo_to_dict(url.for_libpq(address))
        if given is None:
            raise url.unreadable()
        self._options: dict[str, Any] = {
            "application_name": "footwork",
            **_PATIENCE,
            **given,
            "client_encoding": "utf8",
        }

    def __del__(self) -> None:
        if self._open and self._pid == os.getpid():
            self._open.close()

    def ask(self, sql: str, values: Mapping[str, object] | None = None) -> list[tuple[Any, ...]]:
        """Commit one statement, which has to be safe to repeat.

        Being one, it holds no lock while the server waits for this process, which may be frozen.
        """
        with self._lock, self._explained():
            session = self._session()
            try:
                cursor = session.execute(sql, values)
            except psycopg.OperationalError:
                if not session.closed:
                    raise
                self.losses += 1
                cursor = self._session_again().execute(sql, values)
            return cursor.fetchall() if cursor.description else []

    @contextlib.contextmanager
    def apart(self) -> Iterator[Session]:
        """A transaction on a connection of its own, for rare and long work that must not hold up the leases."""
        with self._explained(), psycopg.connect(**self._options) as session:
            session.execute("set local idle_in_transaction_session_timeout = '30s'")
            yield session

    def _session(self) -> Session:
        if not self._open or self._open.closed or self._pid != os.getpid():
            # Nothing is prepared, so that a pooler may give each statement to another server connection.
            self._open = psycopg.connect(**self._options, autocommit=True, prepare_threshold=None)
            self._pid = os.getpid()
        return self._open

    def _session_again(self) -> Session:
        """Sit out a restart, as to give up would leave the outcome of every call under way unrecorded."""
        deadline = time.monotonic() + RESTART_SECONDS
        while time.monotonic() < deadline:
            with contextlib.suppress(psycopg.OperationalError):
                return self._session()
            time.sleep(0.2)
        return self._session()

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (psycopg.Error, UnicodeError) as error:
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            advice = _ADVICE.get(getattr(error, "sqlstate", None) or "", "Check the URL, and that the server is up")
            # The original is left out of the traceback, as it carries the connection's settings.
            raise JournalError(
                f"Cannot use the journal {self.name}: {cause}. {advice}. Nothing recorded is lost."
            ) from None
