import asyncio
import base64
import json
import re
import socket
import subprocess
import urllib.request

import pytest
from postgres import execute
from support import act, eventually, final, script

from footwork import Agent, SetupError, cluster, events
from footwork._support.threads import wait_for
from footwork.cluster.workflow import MAX_ATTEMPTS
from footwork.journal.postgres import open_queue
from footwork.runtime.replay import replay
from footwork.runtime.tool_sources import load_tools


def agent_of(site, *replies, **options):
    tools = load_tools(str(site.folder / "shop.py"))
    return Agent(script(site.folder, *replies), tools, journal=site.url, **options)


def send(site, agent, run_id="job", task="go"):
    async def sending():
        return await asyncio.wait_for((await cluster.connect(site.address, agent)).run(run_id, task), 60)

    return wait_for(sending)


def send_and_leave(site, agent, run_id="job"):
    site.journal.assign(agent.submit("go", id=run_id), site.address)
    agent.reopen(run_id)  # This wakes a worker.


def temporal_says(site, *words):
    command = ["temporal", "workflow", *words, "--address", site.address, "-o", "json"]
    return subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout


def test_a_waiting_run_holds_no_worker_and_goes_on_there_once_decided(site, footwork):
    [worker], agent = site.workers(1, "-j", 1), agent_of(site, act("refund"), final("机密 answer"))
    runs = [send(site, agent, run_id, "机密 task") for run_id in ("by-command", "by-console")]
    assert [run.pending[0].name for run in runs] == ["refund"] * 2
    assert execute(site.url, "select * from footwork.leases") == []

    decided = footwork("decide", "by-command", "allow")
    assert decided.returncode == 0 and "resume" not in decided.stderr

    # The console has neither the run's tools nor its folder.
    server = site.start("serve", "--port", 0, "-m", "human", "-t", "calculator", cwd=site.folder.parent)
    url, token = eventually(lambda: re.search(r"(http://\S+)/\?token=(\S+)", server.log.read_text())).groups()
    body = json.dumps({"call_id": runs[1].pending[0].id, "action": "allow"}).encode()
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    direct.open(urllib.request.Request(f"{url}/api/runs/by-console/decisions", body, headers)).close()

    eventually(lambda: all(agent.get(run.id).answer == "机密 answer" for run in runs))
    assert sorted(site.effects()) == [("by-command", worker.pid), ("by-console", worker.pid)]
    run = agent.get("by-command")
    assert replay(run.events, {spec.name: spec for spec in run.events[0].setup.tools}) is None

    history = temporal_says(site, "show", "-w", f"by-command@{site.journal.id}")
    payloads = {base64.b64decode(data).decode() for data in re.findall(r'"data": "(.*?)"', history)}
    assert payloads == {'"by-command"', "4", "false"}


def test_a_worker_that_is_stopped_finishes_its_effect_and_hands_its_runs_on(site):
    [first], agent = site.workers(1), agent_of(site, act("look"), act("pay"), final())
    (site.folder / f"hold-{first.pid}").touch()
    send_and_leave(site, agent, "paying")
    eventually((site.folder / f"holding-{first.pid}").exists)
    (site.folder / f"gaze-{first.pid}").touch()
    send_and_leave(site, agent, "looking")
    eventually((site.folder / f"gazing-{first.pid}").exists)

    first.terminate()
    eventually(lambda: "looking  for another worker" in first.log.read_text())
    (site.folder / f"hold-{first.pid}").unlink()
    assert first.wait(60) == 0
    assert [agent.get(run_id).status for run_id in ("paying", "looking")] == ["running"] * 2
    [second] = site.workers(1)
    eventually(lambda: [agent.get(run_id).status for run_id in ("paying", "looking")] == ["done"] * 2)
    assert site.effects() == [("paying", first.pid), ("looking", second.pid)]


def test_a_cancel_holds_whether_the_run_is_queued_or_at_work(site, footwork):
    agent = agent_of(site, act("look"), act("pay"), final())
    send_and_leave(site, agent, "queued")
    agent.cancel("queued")
    [worker] = site.workers(1)
    (site.folder / f"gaze-{worker.pid}").touch()
    send_and_leave(site, agent, "at-work")
    eventually((site.folder / f"gazing-{worker.pid}").exists)
    agent.cancel("at-work")
    eventually(lambda: worker.log.read_text().count("cancelled ") == 2)
    assert site.effects() == []

    (site.folder / f"gaze-{worker.pid}").unlink()
    assert footwork("resume", "queued", "--cluster", site.address).stdout == "done\n"
    assert site.effects() == [("queued", worker.pid)]


def test_a_worker_keeps_the_rules_of_resume(site):
    def local_only():
        """A closure has no source."""

    site.workers(1)
    model = script(site.folder, act("look"), final(), name="other.json")
    closure = send(site, Agent(model, [local_only], journal=site.url), "closure")
    assert closure.status == "failed" and "cannot be loaded here" in closure.reason
    assert closure.events[-1].unavailable

    agent = agent_of(site, act("look"), final())
    source = (shop := site.folder / "shop.py").read_text(encoding="utf-8")
    shop.write_text(source.replace("def look()", "def look(where: str)"), encoding="utf-8")
    changed = send(site, agent, "changed")
    assert changed.status == "failed" and "look has changed" in changed.reason and not changed.calls


def test_runs_of_several_folders_each_work_in_their_own(site, monkeypatch):
    agent, folders = agent_of(site, act("look"), act("look"), final()), {}
    for n in range(6):
        folders[f"run{n}"] = folder = site.folder / f"folder{n % 2}"
        folder.mkdir(exist_ok=True)
        monkeypatch.chdir(folder)
        send_and_leave(site, agent, f"run{n}")
    site.workers(1)
    eventually(lambda: all(agent.get(run_id).status == "done" for run_id in folders))
    assert all({call.result for call in agent.get(run_id).calls} == {str(folders[run_id])} for run_id in folders)


def test_the_model_of_a_worker_stands_in_and_is_recorded(site):
    site.workers(1, "-m", own := script(site.folder, final("the worker's"), name="own.json"))
    run = send(site, Agent("local:no-such.gguf/nowhere", journal=site.url))
    assert run.answer == "the worker's"
    assert [event.seat.model for event in run.events if isinstance(event, events.Seated)] == [own]


def test_a_run_that_keeps_failing_its_workers_is_given_up(site, monkeypatch):
    from temporalio.common import RetryPolicy

    from footwork.cluster import workflow
    from footwork.cluster.agents import Agents
    from footwork.cluster.worker import Worker

    async def broken(*_, **__):
        raise RuntimeError("机密")

    told = []
    monkeypatch.setattr(Agent, "drive", broken)
    quick = RetryPolicy(workflow.RETRIES.initial_interval / 100, 1, maximum_attempts=workflow.RETRIES.maximum_attempts)
    monkeypatch.setattr(workflow, "RETRIES", quick)

    async def trial():
        queue = await open_queue(site.journal, site.address)
        worker = Worker(queue, Agents(site.journal, None, {}, {}), 1, lambda label, _: told.append(label))
        serving = asyncio.ensure_future(worker.serve())
        run = await (await cluster.connect(site.address, agent_of(site, final()))).run("job", "go")
        worker.stop(0)
        await serving
        return run

    run = wait_for(lambda: asyncio.wait_for(trial(), 60))
    assert run.status == "failed" and f"{MAX_ATTEMPTS} times" in run.reason
    assert told == ["error"] * MAX_ATTEMPTS + ["failed"]
    assert "机密" not in temporal_says(site, "show", "-w", f"job@{site.journal.id}")


def test_a_decision_is_kept_when_temporal_is_down(site, footwork):
    agent = agent_of(site, act("refund"), final())
    agent.run("go", id="job")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        site.journal.assign("job", address := f"127.0.0.1:{closed.getsockname()[1]}")
        decided = footwork("decide", "job", "allow")
    assert decided.returncode == 2 and f"footwork resume job --cluster {address}" in decided.stderr
    assert agent.get("job").status == "running" and site.effects() == []


def test_mistakes_are_named_before_anything_is_sent(site, monkeypatch):
    model, notes = script(site.folder, final()), []

    def connect(address, model=model, journal=site.url):
        wait_for(lambda: cluster.connect(address, Agent(model, journal=journal), notes.append))

    connect(site.address)
    assert "no worker" in notes[0]
    with pytest.raises(SetupError, match="HOST:PORT"):
        connect(f"http://{site.address}/ui")
    with pytest.raises(SetupError, match="journal that all its machines share"):
        connect(site.address, journal="runs.db")
    with pytest.raises(SetupError, match="no terminal"):
        connect(site.address, "human")
    monkeypatch.setenv("TEMPORAL_NAMESPACE", "nowhere")
    with pytest.raises(SetupError, match="nowhere is not found"):
        connect(site.address)
    assert site.journal.list() == []


def test_a_decision_in_python_wakes_a_worker(site):
    [worker], agent = site.workers(1), agent_of(site, act("refund"), final())
    for run_id in ("left", "resumed"):
        agent.decide(run_id, send(site, agent, run_id).pending[0].id)
    assert agent.resume("resumed").status == "done"  # Here or on the worker, whichever has it first.
    eventually(lambda: agent.get("left").status == "done")
    assert ("left", worker.pid) in site.effects() and len(site.effects()) == 2
