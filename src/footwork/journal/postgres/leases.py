"""Who may drive a run whose journal is shared between machines.

Nobody can tell a dead machine from a slow one, so a claim is a lease: it lapses unless it is renewed, and only the
database's clock is read. Each claim has a token of its own, which every write made under it must present. A driver
that wakes up to find its run taken over is thereby refused before it acts.
"""

import contextlib
import os
import secrets
import socket
import threading
import time
from collections.abc import Iterator, Mapping
from contextvars import ContextVar
from types import MappingProxyType

from footwork.core.errors import Conflict, JournalError
from footwork.journal.postgres.connection import Connection

EXPIRY = "clock_timestamp() + make_interval(secs => %(seconds)s)"

_TAKE = f"""
    insert into footwork.leases as held values (%(run)s, %(token)s, %(holder)s, {EXPIRY})
    on conflict (run) do update set token = excluded.token, holder = excluded.holder, expires = excluded.expires
    where held.expires < clock_timestamp() or held.token = excluded.token returning 1"""
_HOLDER = """
    select holder, ceil(extract(epoch from expires - clock_timestamp())) from footwork.leases where run = %(run)s"""
_RENEW = f"update footwork.leases set expires = {EXPIRY} where run = any(%(runs)s) and token = any(%(tokens)s)"
_RELEASE = "delete from footwork.leases where run = %(run)s and token = %(token)s"

# A token belongs to the task that made the claim and not to the process, which may also hold the run's next claim.
_TOKENS: ContextVar[Mapping[tuple["Leases", str], str]] = ContextVar("tokens", default=MappingProxyType({}))


def this_process() -> str:
    return f"process {os.getpid()} on {socket.gethostname()}"


class Leases:
    def __init__(self, connection: Connection, seconds: float) -> None:
        self._db, self.seconds = connection, seconds
        self._held: dict[str, str] = {}
        """Each token's run."""
        self._lock = threading.Lock()
        self._renewer: threading.Thread | None = None

    def token(self, run_id: str) -> str | None:
        """That of the claim which the caller works under, if any. A person's decision needs none."""
        return _TOKENS.get().get((self, run_id))

    @contextlib.contextmanager
    def claim(self, run_id: str) -> Iterator[None]:
        token = secrets.token_hex(16)
        values = {"run": run_id, "token": token, "holder": this_process(), "seconds": self.seconds}
        while not self._db.ask(_TAKE, values):
            for holder, left in self._db.ask(_HOLDER, values):
                raise Conflict(
                    f"Run {run_id} is being driven by {holder}. Wait for it, or cancel the run. "
                    f"If that process has died, the run is free in {max(left, 1)} s."
                )
        with self._lock:
            self._held[token] = run_id
            if not (self._renewer and self._renewer.is_alive()):
                self._renewer = threading.Thread(target=self._renew, name="footwork-leases", daemon=True)
                self._renewer.start()
        outer = _TOKENS.set({**_TOKENS.get(), (self, run_id): token})
        try:
            yield
        finally:
            _TOKENS.reset(outer)
            with self._lock:
                del self._held[token]
            with contextlib.suppress(JournalError):  # It lapses by itself.
                self._db.ask(_RELEASE, values)

    def _renew(self) -> None:
        """In a thread, so that a tool which blocks the event loop does not cost every run its lease."""
        while True:
            time.sleep(self.seconds / 4)
            with self._lock:
                if not (held := self._held.copy()):
                    self._renewer = None
                    return
            with contextlib.suppress(JournalError):  # The drivers hear of it at their next write.
                self._db.ask(_RENEW, {"runs": [*held.values()], "tokens": [*held], "seconds": self.seconds})
