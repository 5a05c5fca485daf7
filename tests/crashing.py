"""Kill real `footwork` processes at seeded random moments, and check that no event is lost and no effect doubled.

python tests/crashing.py 500
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from support import act, final, script

from footwork import Agent, JournalError, events
from footwork.models import Scripted

STEPS = 12
TOOLS = """
import os, time
from footwork import Context

def _log(name, line):
    time.sleep(0.003)
    descriptor = os.open(name, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
    os.write(descriptor, f"{line}\\n".encode())
    os.close(descriptor)
    time.sleep(0.003)

def pay(n: int, context: Context):
    _log("paid", context.call_id)
    return f"paid {n}"

def peek(n: int, context: Context):
    _log("peeked", context.call_id)
    return f"saw {n}"

READ_ONLY = [peek]
"""


def crash(folder, kills, seed):
    """Returns how often each kind of event was the last one on disk at a kill."""
    chance, cut_after = random.Random(seed), Counter()
    while cut_after.total() < kills:
        work = Path(tempfile.mkdtemp(dir=folder))
        cut_after += _one_run(work, chance, kills - cut_after.total())
    return cut_after


def _one_run(work, chance, kills):
    (work / "tools.py").write_text(TOOLS)
    model = script(work, *(act("pay" if n % 3 else "peek", n=n) for n in range(STEPS)), final())
    reader = Agent(Scripted([]), journal=work / "journal.db")
    cut_after, before, run = Counter(), [], None
    while not run or run.status != "done":
        # Only the first command names the model and the tools, or starts in their folder.
        words = ["resume", run.id, "--yes"] if run else ["run", "go", "-m", model, "-t", "tools.py"]
        with subprocess.Popen(
            [sys.executable, "-m", "footwork", *words, "--json"],
            cwd=work.parent if run else work,
            env=os.environ | {"FOOTWORK_HOME": str(work)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        ) as child:
            shown = child.stderr.readline()
            if chance.random() < 0.9:  # Imports follow the first line, and most kills should land among the calls.
                shown += child.stderr.readline()
            if cut_after.total() < kills:
                time.sleep(chance.uniform(0, 0.03))
                child.kill()
            out, rest = child.communicate()
        assert b"Traceback" not in shown + rest, shown + rest
        try:
            run = reader.get("last")
        except JournalError:
            continue
        assert run.events[: len(before)] == before, "an event was lost"
        results = [line.split(b": ")[1].decode() for line in (shown + rest).splitlines()[:-1] if b"Observation" in line]
        assert set(results) <= {call.result for call in run.calls}, "an event was shown and then lost"
        before = run.events
        if not out:
            cut_after[type(before[-1]).__name__] += 1
        elif json.loads(out)["status"] == "waiting":
            (call,) = run.pending
            happened = call.id in _lines(work / "paid")  # A person looks, and then decides.
            reader.decide(run.id, call.id, "supply" if happened else "retry", result="paid" if happened else None)
    assert _lines(work / "paid") == [call.id for call in run.calls if call.name == "pay"], (
        "an effect was doubled or lost"
    )
    assert len(run.calls) == STEPS and all(call.status == "ok" for call in run.calls)
    begun = Counter(event.call_id for event in run.events if isinstance(event, events.Begun))
    assert Counter(_lines(work / "peeked")) <= begun, "a call ran before its start was recorded"
    return cut_after


def _lines(path):
    return path.read_text().split() if path.exists() else []


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        counts = crash(scratch, int(sys.argv[1]), seed=1)
    print(f"{counts.total()} kills, no event lost and no effect doubled. Last event at the kill: {dict(counts)}")
