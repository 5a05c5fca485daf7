"""Mix submit, resume, decide, cancel, fork, timeouts and kills, and check that no effect is doubled or unapproved.

A worker process does each operation on a real SQLite journal, and kills itself with SIGKILL where it is told to. What
really happened is in a log of its own, which Footwork knows nothing of.

python tests/mishaps.py 10000
"""

import contextlib
import json
import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
import threading
import time
import traceback
from collections import Counter, defaultdict
from pathlib import Path

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test
from support import act, final

from footwork import Agent, Conflict, Context, SetupError, events, tool
from footwork.journal.sqlite import SqliteJournal
from footwork.models import Scripted

SCRIPT = [act("pay", n=1), act("refund", n=2), act("peek", n=3), act("pay", n=1), act("pay", n=4), final()]
SEEN = Counter()


class World:
    """The worker's side: the tools, and an honest person who looks before deciding."""

    def __init__(self, folder):
        self.log, self.mishap, self.countdown = folder / "log", None, 0
        self.at_work, self.stalled, self.go_on = set(), set(), threading.Event()
        journal = SqliteJournal(folder / "journal.db")
        journal.append = self._mortal(journal.append)
        tools = [tool(self.pay, timeout=0.05), tool(self.refund, approval=True), tool(self.peek, read_only=True)]
        self.agent = Agent(Scripted(SCRIPT), tools, journal=journal)

    def pay(self, n: int, context: Context):
        self.at_work.add(context.call_id)
        if self.mishap == "stall":
            self.stalled.add(context.call_id)
            self.go_on.wait()
        if self.mishap == "cancel":
            self.agent.cancel(context.run_id)
        self._effect("pay", n, context)
        self.at_work.discard(context.call_id)

    def refund(self, n: int, context: Context):
        self._effect("refund", n, context)

    def peek(self, n: int):
        self._perhaps_die()

    def submit(self, number):
        self.agent.submit("Settle up.", id=f"job-{number}")

    def resume(self, number):
        self.agent.resume(self._run(number).id)

    def cancel(self, number):
        self.agent.cancel(self._run(number).id)

    def fork(self, number, at):
        self.agent.fork(self._run(number).id, at)

    def decide(self, number, says_yes):
        run = self._run(number)
        for call in run.pending[:1]:
            if call.why != "unknown":
                self._note("allow" if says_yes else "deny", call.id)
                self.agent.decide(run.id, call.id, "allow" if says_yes else "deny")
            elif call.id in self.stalled:
                self._note("impatience", call.id)
                self.agent.decide(run.id, call.id, "retry")
                raise AssertionError("a second copy was allowed while the first was at work")
            elif self._has_happened(call.id):
                self.agent.decide(run.id, call.id, "supply", result="Done.")
            else:
                self.agent.decide(run.id, call.id, "retry" if says_yes else "skip")

    def release(self):
        self.go_on.set()
        self.stalled, self.go_on = set(), threading.Event()
        self._wait_for_tools()

    def finish(self):
        """Whatever has happened, each run can still be brought to its end, and its record is true."""
        self.release()
        while (run := self._run(0)).status != "done":
            assert self.agent.resume(run.id).status in ("waiting", "done")
            with contextlib.suppress(Conflict):  # A released call lets go of its claim a moment later.
                self.decide(0, True)
        for run in self.agent.runs():
            claimed = [call.id for call in run.calls if call.status == "ok" and call.name != "peek"]
            assert all(map(self._has_happened, claimed)), "an effect was recorded and never happened"

    def _run(self, number):
        """One that has yet to finish, if there is any."""
        runs = self.agent.runs()
        runs = [run for run in runs if run.status != "done"] or runs
        return runs[number % len(runs)]

    def _has_happened(self, call_id):
        self._wait_for_tools()
        return any(line[:2] == ["effect", call_id] for line in _lines(self.log))

    def _wait_for_tools(self):
        while self.at_work - self.stalled:
            time.sleep(0.001)

    def _effect(self, name, n, context):
        self._perhaps_die()
        self._note("effect", context.call_id, context.run_id, f"{name} {n}")
        self._perhaps_die()

    def _mortal(self, append):
        def mortal_append(summary, at, added, **options):
            self._perhaps_die()
            if isinstance(added[0], events.Forked):
                self._note("fork", added[0].run_id, added[0].origin)
            append(summary, at, added, **options)
            self._perhaps_die()

        return mortal_append

    def _perhaps_die(self):
        self.countdown -= 1
        if self.mishap == "kill" and self.countdown < 0:
            os.kill(os.getpid(), signal.SIGKILL)

    def _note(self, *words):
        with self.log.open("a") as log:
            log.write(json.dumps(words) + "\n")


def _serve(folder, pipe):
    world = World(folder)
    while True:
        name, arguments, world.mishap, world.countdown = pipe.recv()
        try:
            with contextlib.suppress(*() if name == "finish" else (Conflict, SetupError)):
                getattr(world, name)(*arguments)
            pipe.send(None)
        except Exception:
            pipe.send(traceback.format_exc())


def _lines(log):
    return [json.loads(line) for line in log.read_text().splitlines()]


RUNS = st.integers(0, 3)
QUICK_KILLS = st.tuples(st.just("kill"), st.integers(0, 1))
KILLS = st.tuples(st.just("kill"), st.integers(0, 10))
CALM = st.just((None, 0))
MISHAPS = st.tuples(st.sampled_from(["kill"] * 7 + [None, "stall", "cancel"]), st.integers(0, 12))


class Mishaps(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder, self.worker = Path(tempfile.mkdtemp()), None
        (self.folder / "log").touch()

    @initialize()
    def begin(self):
        self._do("submit", 0)

    @rule(run=RUNS, mishap=CALM | QUICK_KILLS)
    def submit(self, run, mishap):
        self._do("submit", run, mishap=mishap)

    @rule(run=RUNS, mishaps=st.lists(MISHAPS, min_size=2, max_size=8))
    def resume(self, run, mishaps):
        for mishap in mishaps:
            self._do("resume", run, mishap=mishap)

    @rule(run=RUNS, says_yes=st.booleans(), mishap=CALM | QUICK_KILLS, then=st.none() | MISHAPS)
    def decide(self, run, says_yes, mishap, then):
        self._do("decide", run, says_yes, mishap=mishap)
        if then:
            self._do("resume", run, mishap=then)

    @rule(run=RUNS, mishap=CALM | KILLS)
    def cancel(self, run, mishap):
        self._do("cancel", run, mishap=mishap)

    @rule(run=RUNS, at=st.integers(1, 4), mishap=MISHAPS)
    def fork(self, run, at, mishap):
        self._do("fork", run, at, mishap=mishap)

    @rule()
    def release(self):
        self._do("release")

    @invariant()
    def no_effect_is_doubled_or_unapproved(self):
        allowed, called, done = set(), set(), defaultdict(set)
        for kind, name, *rest in _lines(self.folder / "log"):
            if kind == "allow":
                allowed.add(name)
            elif kind == "fork":
                done[name] = set(done[rest[0]])
            elif kind == "effect":
                run_id, effect = rest
                assert name not in called, f"call {name} took effect twice"
                assert name in allowed or not effect.startswith("refund"), f"call {name} had no approval"
                assert name in allowed or effect not in done[run_id], f"call {name} repeated {effect} unasked"
                called.add(name)
                done[run_id].add(effect)

    def teardown(self):
        try:
            self._do("finish")
            self.no_effect_is_doubled_or_unapproved()
            SEEN.update(line[0] for line in _lines(self.folder / "log"))
        finally:
            self._bury()
            shutil.rmtree(self.folder)

    def _do(self, name, *arguments, mishap=(None, 0)):
        if not self.worker:
            self.pipe, theirs = multiprocessing.Pipe()
            self.worker = multiprocessing.get_context("fork").Process(target=_serve, args=(self.folder, theirs))
            self.worker.start()
            theirs.close()
        SEEN["operation"] += 1
        try:
            self.pipe.send((name, arguments, *mishap))
            failure = self.pipe.recv()
        except (EOFError, ConnectionError):
            self.worker.join()
            assert self.worker.exitcode == -signal.SIGKILL
            SEEN["kill"] += 1
            self._bury()
            if name == "finish":  # A call that was given up on has met an earlier operation's kill.
                self._do(name)
        else:
            assert not failure, failure

    def _bury(self):
        if self.worker:
            self.worker.kill()
            self.worker.join()
            self.pipe.close()
            self.worker = None


def suffer(kills):
    """Returns how often each thing happened."""
    SEEN.clear()
    warm = Agent(Scripted([act("abs", x=1), final()]), [tool(_abs, name="abs")])
    warm.run("Import all that a worker needs, so that one starts quickly.")
    # Threads and timeouts make a failure hard to meet again, so it is reported as it was found.
    limits = settings(
        max_examples=4,
        stateful_step_count=25,
        phases=[Phase.generate],
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    for number in range(sys.maxsize):
        if SEEN["kill"] >= kills:
            return SEEN
        run_state_machine_as_test(seed(number)(lambda: Mishaps()), settings=limits)


def _abs(x: int):
    return abs(x)


if __name__ == "__main__":
    print("No effect was doubled or unapproved.", dict(suffer(int(sys.argv[1]))))
