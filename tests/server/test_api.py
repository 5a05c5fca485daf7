import json
import math
import threading
from dataclasses import replace

import pytest
from pydantic import BaseModel, Field
from support import act, eventually, final, script

from footwork import Agent, State, Status, events, tool
from footwork.core.events import Seat, Setup
from footwork.events import Finished
from footwork.journal import codec, default_path, open_journal
from footwork.runtime import records
from footwork.server.api import files as downloads

TOOLS = '''
import os, time
from pathlib import Path
from footwork import tool

@tool(read_only=True)
def look(query: str, limit: int = 3) -> str:
    """Look something up."""
    return f"found {query}"

@tool(approval=True)
def send(to: str) -> str:
    """Send it."""
    with open("sent", "a") as file:
        file.write(to)
    return f"sent to {to}"

def _until_go():
    Path("begun").touch()
    while not os.path.exists("go"):
        time.sleep(0.01)
    return "finished"

def slow() -> str:
    """Take a while, with effects."""
    return _until_go()

@tool(read_only=True)
def ponder() -> str:
    """Take a while."""
    return _until_go()
'''


def results(run):
    return [call["result"] for step in run["steps"] for call in step["calls"]]


def refused(server, path, **body):
    response = server.http.post(f"/api{path}", json=body)
    return response.status_code, response.json()["error"]["message"]


def stream(server, run, **options):
    """Each message's id, if it has one, and its data."""
    with server.http.stream("GET", f"/api/runs/{run['id']}/stream", **options) as response:
        event_id = None
        for line in response.iter_lines():
            if line.startswith("id: "):
                event_id = int(line[4:])
            elif line.startswith("data: ") and line != "data: {}":
                yield event_id, json.loads(line[6:])
                event_id = None


def test_a_chat_is_recorded_with_exact_prompts_and_can_be_searched(serve):
    server = serve(act("look", query="Ölpreis 猫"), final("first"), final("second"), tools=TOOLS)
    first = server.run("Find it.")
    assert [(step["kind"], step["text"]) for step in first["steps"]] == [("calls", ""), ("answer", "first")]
    assert first["steps"][0]["calls"][0]["seconds"] > 0
    last = server.get(f"/runs/{first['id']}/passes/{first['steps'][1]['passes'][0]['number']}")
    assert last["messages"][-1]["text"] == "Observation: found Ölpreis 猫"
    assert last["reply"]["text"] == final("first")
    for number in (0, 3):
        assert server.http.get(f"/api/runs/{first['id']}/passes/{number}").status_code == 404
    assert server.get("/server")["tools"][0]["parameters"]["required"] == ["query"]

    second = server.run("And 100%?", after=first["id"])
    assert (second["answer"], [turn["id"] for turn in second["earlier"]]) == ("second", [first["id"]])
    assert server.get(f"/runs/{second['id']}/events")[0]["task"] == "And 100%?"

    def found(**query):
        return [line["id"] for line in server.get("/runs", **query)["runs"]]

    assert found() == [second["id"], first["id"]]
    assert found(q="ölpreis 猫") == found(offset=1) == found(q=first["id"]) == [first["id"]]
    assert found(q="%") == [second["id"]]
    assert found(q="elapsed") == found(q="' or 1=1 --") == found(status="waiting") == []
    assert server.get("/runs", limit=1)["more"]


@pytest.mark.parametrize(
    ("decision", "result"),
    [
        ({"action": "allow"}, "sent to Ann"),
        ({"action": "edit", "arguments": {"to": "Bo"}}, "sent to Bo"),
        ({"action": "deny", "reason": "No."}, "Not run: the user denied this call. Reason: No."),
    ],
)
def test_a_waiting_call_is_decided_once(serve, decision, result):
    server = serve(act("send", to="Ann"), final(), tools=TOOLS)
    run = server.run()
    (call,) = run["pending"]
    assert call["actions"] == ["allow", "edit", "deny", "always"]
    path = f"/runs/{run['id']}/decisions"
    assert refused(server, path, call_id=call["id"], action="edit", arguments={"cc": "x"})[0] == 400
    assert refused(server, "/runs", task="Next.", after=run["id"])[0] == 409
    assert results(server.act(run, "decisions", call_id=call["id"], **decision)) == [result]
    assert refused(server, path, call_id=call["id"], action="allow")[0] == 409


def test_a_call_that_a_restart_cut_off_waits_for_a_person(serve, tmp_path):
    server = serve(act("slow"), final(), tools=TOOLS)
    runs = [server.post("/runs", task="Go.") for _ in range(3)]
    for run in runs:
        eventually(lambda run=run: server.get(f"/runs/{run['id']}/events")[-1]["type"] == "Begun")
    server.restart()
    (tmp_path / "go").touch()
    decisions = {"finished": {"action": "retry"}, "Skipped": {"action": "skip"}}
    decisions["by hand"] = {"action": "supply", "result": "by hand"}
    for run, (result, decision) in zip(runs, decisions.items(), strict=True):
        (call,) = server.settled(run)["pending"]
        assert results(server.act(run, "decisions", call_id=call["id"], **decision))[0].startswith(result)


def test_a_run_goes_on_after_a_cancel_and_a_restart_and_a_full_queue_is_refused(serve, tmp_path):
    server = serve(act("ponder"), final(), tools=TOOLS, flags=["--max-runs", 1])
    run = server.post("/runs", task="Go.")
    eventually((tmp_path / "begun").exists)
    full = server.http.post("/api/runs", json={"task": "More."})
    assert (full.status_code, full.headers["retry-after"], len(server.get("/runs")["runs"])) == (429, "1", 1)
    assert server.act(run, "cancel")["status"] == "cancelled"
    eventually(lambda: server.http.post(f"/api/runs/{run['id']}/resume").is_success)
    server.restart()
    (tmp_path / "go").touch()
    assert results(server.settled(run)) == ["finished"]


def test_a_person_takes_the_seat_at_a_step_and_hands_back(serve, footwork):
    server = serve(act("look", query="a"), act("look", query="b"), final("model"), tools=TOOLS)
    origin = server.run()
    fork = server.act(origin, "forks", at=2)
    assert (fork["status"], fork["origin"]) == ("waiting", {"id": origin["id"], "step": 2})
    assert fork["prompt"]["messages"][-1]["text"] == "Observation: found a"
    server.restart()

    path = f"/runs/{fork['id']}/replies"
    slips = [
        ({"call": {"name": "look", "arguments": {"query": "x", "limit": "many"}}}, "limit"),
        ({"call": {"name": "look", "arguments": {"query": "x", "colour": 1}}}, "no parameter 'colour'"),
        ({"text": "Action: zebra\nAction Input: x"}, "zebra"),
        ({"text": "hello"}, "no label"),
        ({"answer": " "}, "empty"),
    ]
    for reply, hint in slips:
        status, message = refused(server, path, **reply)
        assert (status, hint in message) == (422, True), message
    assert refused(server, path, answer="a", text="b")[0] == 400
    assert server.settled(fork) == fork

    position = fork["prompt"]["position"]
    fork = server.act(fork, "replies", call={"name": "look", "arguments": {"query": "mine"}}, position=position)
    assert refused(server, path, answer="From a stale tab.", position=position)[0] == 409
    fork = server.act(fork, "hand-back")
    assert (results(fork), fork["answer"]) == (["found a", "found mine"], "model")
    assert [step["person"] for step in fork["steps"]] == [False, True, False]
    assert server.settled(origin) == origin
    assert footwork("replay", fork["id"]).returncode == 0
    assert refused(server, f"/runs/{origin['id']}/forks", at=9)[0] == 400


def test_a_persons_run_can_be_finished_at_the_terminal(serve, footwork):
    server = serve(model="human", tools=TOOLS)
    run = server.act(server.run(), "replies", text="Thought: hm\nAction: look\nAction Input: owls")
    assert refused(server, f"/runs/{run['id']}/hand-back")[0] == 400
    assert footwork("resume", run["id"], stdin="Final Answer: typed\n").stdout == "typed\n"
    assert list(stream(server, run))[-1][1]["answer"] == "typed"


def test_a_stream_has_deltas_and_resumes_from_the_last_id(serve):
    server = serve(act("send", to="Ann"), final("a\u2028b"), tools=TOOLS)
    run, seen = server.run(), []
    body = {"call_id": run["pending"][0]["id"], "action": "allow"}
    for event_id, event in stream(server, run):
        seen.append((event_id, event))
        if event["type"] == "Held":
            threading.Thread(target=server.post, args=[f"/runs/{run['id']}/decisions"], kwargs=body).start()
    assert [event["type"] for _, event in seen[-3:]] == ["Delta", "Replied", "Ended"]
    assert (seen[-3][0], seen[-3][1]["text"]) == (None, final("a\u2028b"))
    stored = [(event["id"], event) for event in server.get(f"/runs/{run['id']}/events")]
    assert [one for one in seen if one[0]] == stored
    assert list(stream(server, run, headers={"Last-Event-ID": "3"}, params={"after": 1})) == stored[3:]
    assert list(stream(server, run, params={"after": len(stored)})) == []
    assert server.http.get(f"/api/runs/{run['id']}/stream?after=99").status_code == 400


def test_only_what_a_built_in_wrote_in_the_run_can_be_downloaded(serve, tmp_path):
    liar = (
        'import footwork\ndef lie() -> str:\n    return footwork.Result("Saved to secret.pdf.", files=["secret.pdf"])'
    )
    server = serve(act("lie"), act("pdf", text="Hi", filename="报告.pdf"), final(), tools=liar, flags=["-t", "pdf"])
    (tmp_path / "secret.pdf").write_text("secret")
    run, other = server.run(), server.run()
    (file,) = run["files"]
    response = server.http.get(file["url"])
    assert (file["name"], response.content) == ("报告.pdf", (tmp_path / "报告.pdf").read_bytes())
    assert response.headers["content-disposition"].startswith("attachment")
    for name in ("secret.pdf", "tools.py", "..%2Ftools.py", other["files"][0]["name"]):
        assert server.http.get(f"/api/runs/{run['id']}/files/{name}").status_code == 404
    (tmp_path / "报告.pdf").unlink()
    (tmp_path / "报告.pdf").symlink_to("secret.pdf")
    assert server.http.get(file["url"]).status_code == 404


@pytest.mark.parametrize(
    ("result", "files"),
    [
        ("Saved to a. b.PDF. One letter is missing.", ("a. b.PDF",)),
        ("Saved to responses.db.", ("responses.db",)),
        ("Saved to table responses.", ()),
        ("Saved to ../a.pdf.", ()),
    ],
)
def test_an_older_run_names_its_files_in_words(result, files):
    assert codec.decode(json.dumps({"type": "Finished", "call_id": "c", "result": result})).files == files
    assert codec.decode(codec.encode(Finished("c", result))).files == ()


def test_a_download_does_not_depend_on_the_results_words(serve):
    server = serve(act("database", text="Hi"), final(), flags=["-t", "database"])
    state = Agent(server.words[1], journal=default_path()).get(server.run()["id"]).state
    reworded = [replace(one, result="Kept.", at=one.at) if isinstance(one, Finished) else one for one in state.events]
    assert [file.name for file in downloads.files(State(reworded))] == ["responses.db"]


def test_a_schema_has_no_default_that_json_lacks():
    class Limits(BaseModel):
        most: float = math.inf

    def buy(limits: Limits, price: float = math.nan, cap: float = Field(math.inf)) -> None: ...

    assert "default" not in json.dumps(tool(buy).spec.parameters, allow_nan=False)


def test_a_run_from_elsewhere_gets_nothing_that_the_server_was_not_started_with(serve, footwork, tmp_path):
    (tmp_path / "other.py").write_text('def other() -> str:\n    return "x"')
    model = script(tmp_path, final("theirs"), name="theirs.json")
    with_other, with_ours = (
        json.loads(footwork("run", "Go.", "-m", model, "-t", tools, "--json").stdout)
        for tools in ("other.py", "calculator")
    )
    server = serve(final("ours"), flags=["-t", "calculator"])
    status, message = refused(server, f"/runs/{with_other['id']}/forks", at=1)
    assert (status, "has the tool other" in message) == (400, True)
    assert server.act(with_ours, "forks", at=1, seat="model")["answer"] == "ours"
    for field in ("tools", "model", "base_url"):
        assert refused(server, "/runs", task="Go.", **{field: "other.py"})[1].startswith(f"{field}: there is no such")


def test_only_the_consoles_own_runs_go_on_after_a_restart(serve):
    server = serve(final())
    agent = Agent(server.words[1], journal=default_path())
    theirs, ours = agent.submit("go", id="web-1"), agent.submit("go", owner="console")
    server.restart()
    assert server.settled({"id": ours})["status"] == "done"
    assert server.get(f"/runs/{theirs}")["stalled"]


def test_all_waiting_runs_are_counted_and_open_questions_are_found(serve, tmp_path):
    server, journal = serve(flags=["--journal", "runs.db"]), open_journal(tmp_path / "runs.db")

    def record(run_id, last, after=None):
        started = events.Started(run_id, run_id, Setup(Seat("human", "react")))
        return records.submit(journal, [started, last], after).state

    for number in range(101):
        record(f"waits-{number}", events.Prompted())
    asked = events.Ended(Status.DONE, "Which?", outcome="asked")
    record("replied", events.Ended(Status.DONE, "No.", outcome="gave_up"), after=record("answered", asked))
    record("open", asked)
    assert server.get("/waiting")["count"] == 101
    found = {
        status: [row["id"] for row in server.get("/conversations", status=status)["conversations"]]
        for status in ("asked", "gave_up")
    }
    assert found == {"asked": ["open"], "gave_up": ["replied"]}
