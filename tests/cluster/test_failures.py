"""200 tasks on three workers, of which one is killed and one is frozen and later woken."""

import json
import os
import signal
from collections import Counter

import pytest
from support import act, eventually, final, script

from footwork import Agent, events

TASKS = 200


@pytest.mark.skipif(os.name == "nt", reason="POSIX signals")
def test_no_task_is_lost_and_no_effect_starts_twice(site, footwork, tmp_path):
    killed, frozen, steady = site.workers(3)
    reader = Agent(model := script(tmp_path, act("look"), act("pay"), final("好")), journal=site.journal)
    (tmp_path / "tasks.csv").write_text("prompt\n" + "".join(f"order {n}\n" for n in range(TASKS)))
    words = ["batch", "tasks.csv", "-o", "out.jsonl", "-m", model, "-t", "shop.py", "--cluster", site.address]
    batch = site.start(*words)
    eventually(lambda: len(site.effects()) >= 30)

    for worker, blow in ((killed, signal.SIGKILL), (frozen, signal.SIGSTOP)):
        (tmp_path / f"hold-{worker.pid}").touch()
        eventually((tmp_path / f"holding-{worker.pid}").exists)  # So that it is struck with an effect under way.
        worker.send_signal(blow)
    (tmp_path / f"hold-{frozen.pid}").unlink()
    eventually(lambda: any(reader.get(run).pending for run, pid in site.effects() if pid == frozen.pid))
    frozen.send_signal(signal.SIGCONT)
    batch.wait(120)

    rows = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text(encoding="utf-8").splitlines()]
    assert [row["prompt"] for row in rows] == [f"order {n}" for n in range(TASKS)]
    runs, starts = [reader.get(row["run"]) for row in rows], Counter(run for run, _ in site.effects())
    waiting = [run for run in runs if run.status != "done"]
    assert len(site.journal.list()) == TASKS and max(starts.values()) == 1
    assert all(starts[run.id] == 1 and run.answer == "好" for run in runs if run.status == "done")
    assert all([(call.name, call.why) for call in run.pending] == [("pay", "unknown")] for run in waiting)
    assert 2 <= len(waiting) <= 8  # At most what the two had in hand.
    assert all(sum(isinstance(event, events.Ended) for event in run.events) <= 1 for run in runs)

    # The woken worker is of use again: it alone is left to do what a person now decides.
    steady.terminate()
    assert steady.wait(60) == 0
    assert footwork("decide", waiting[0].id, "retry").returncode == 0
    for run in waiting[1:]:
        reader.decide(run.id, run.pending[0].id, "skip")
    assert site.start(*words).wait(120) == 0
    assert {line.status for line in site.journal.list()} == {"done"}
    assert Counter(run for run, _ in site.effects()) == starts + Counter([waiting[0].id])
    assert site.effects()[-1] == (waiting[0].id, frozen.pid)
