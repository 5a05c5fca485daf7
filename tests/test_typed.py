import json
import subprocess
import sys
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal, TypedDict

import pytest
from pydantic import BaseModel, field_validator
from standins.scribe import Scribe, plan
from support import act, final, prompt, script

from footwork import Agent, SetupError, events, tool
from footwork.core.model import Abilities, NativeCall, Reply
from footwork.models import Scripted
from footwork.runtime.replay import replay
from footwork.testing import assert_replays


class Weather(BaseModel):
    city: str
    celsius: int

    @field_validator("celsius")
    @classmethod
    def on_earth(cls, value):
        if value > 60:
            raise ValueError("no city is that hot")
        return value


@tool(read_only=True)
def weather(city: str) -> str:
    """Get the weather in a city."""
    return "3 degrees"


OSLO, GOOD, HOT = Weather(city="Oslo", celsius=3), '{"city": "Oslo", "celsius": 3}', '{"city": "Oslo", "celsius": 99}'
WORK = [act("weather", city="Oslo"), final("It is 3 degrees.")]


def typed(*replies, output=Weather, **options):
    return Agent(Scripted([*WORK, *replies]), [weather], output=output, **options)


class Willing:
    """Answers each kind of request in the plainest way."""

    name = "willing"

    def __init__(self):
        self.settings = {}

    async def open(self):
        return Abilities(native=True, schema=True)

    async def reply(self, request, emit):
        if request.purpose == "output":
            return Reply(GOOD if len(request.messages) > 2 else HOT)
        if "3 degrees" in prompt(request) or not request.tools:
            return Reply("It is 3 degrees.")
        if request.native:
            return Reply(calls=(NativeCall("c1", "weather", '{"city": "Oslo"}'),))
        return Reply(act("weather", city="Oslo"))


@pytest.mark.parametrize("strategy", ["native", "react", "steps"])
def test_the_schema_comes_in_a_last_pass_in_every_strategy(strategy):
    plain = Agent(Willing(), [weather], strategy=strategy).run("What is the weather in Oslo?")
    run = Agent(Willing(), [weather], strategy=strategy, output=Weather).run(plain.task)
    assert (run.status, run.output, run.answer, plain.output) == ("done", OSLO, plain.answer, None)
    *work, first, second = run.requests
    assert work == plain.requests
    assert list(first.schema["properties"]) == ["city", "celsius"] and not first.tools
    assert first.schema["additionalProperties"] is False
    assert "no city is that hot" in second.messages[-1].text
    assert replay(run.events) is None


def test_a_question_back_ends_done_with_no_output():
    def send_email(to: str, body: str) -> str:
        """Send an email."""
        raise AssertionError("nobody was named")

    model = Scribe(*plan(actions="send_email"), "Ask in English: What is the pilot's address?")
    run = Agent(model, [send_email], output=Weather).run("Email the pilot saying the ship is late.")
    assert (run.status, run.output, run.calls) == ("done", None, []) and "?" in run.answer
    assert "output" not in [request.purpose for request in run.requests]


def test_three_misses_fail_with_the_reason_and_a_resume_tries_again():
    agent = typed("I cannot.", '{"city": "Oslo"}', HOT, GOOD)
    run = agent.run("Oslo?")
    assert (run.status, run.output, run.answer) == ("failed", None, "It is 3 degrees.")
    assert "3 attempts" in run.reason and "no city is that hot" in run.reason
    assert "celsius: Field required" in prompt(run.requests[-1])
    run = agent.resume(run.id)
    assert (run.output, len(run.calls), replay(run.events)) == (OSLO, 1, None)


@dataclass
class Trip:
    day: date
    stops: list[Weather]


class Named(TypedDict):
    name: str


@pytest.mark.parametrize(
    ("output", "reply", "expected"),
    [
        (Weather, f"<think>{{hm}}</think>Here:\n```json\n{GOOD}\n```\nAnything else?", OSLO),
        (Weather, "{'city': '北京', 'celsius': '3',}", Weather(city="北京", celsius=3)),
        (Trip, f'{{"day": "2026-01-02", "stops": [{GOOD}]}}', Trip(date(2026, 1, 2), [OSLO])),
        (Named, '{"name": "Mei"}', {"name": "Mei"}),
        (list[Weather], f'{{"value": [{GOOD}]}}', [OSLO]),
        (list[Weather], f"They are [{GOOD}].", [OSLO]),
        (int, "0", 0),
        (bool, '{"value": false}', False),
        (Literal["cold", "warm"], '{"value": "cold"}', "cold"),
        (dict[str, int], '{"value": 3}', {"value": 3}),
    ],
)
def test_types_and_replies_of_many_forms(output, reply, expected):
    run = typed(reply, output=output).run("Oslo?")
    assert (run.status, run.output) == ("done", expected)


def test_an_answer_that_already_fits_costs_no_pass():
    run = Agent(Scripted([final(GOOD)]), output=Weather).run("Oslo?")
    assert (run.output, len(run.requests), replay(run.events)) == (OSLO, 1, None)
    run = Agent(Scripted([final(HOT), GOOD]), output=Weather).run("Oslo?")
    assert (run.output, len(run.requests), replay(run.events)) == (OSLO, 2, None)


@pytest.mark.parametrize("output", [OSLO, {"type": "object"}, "json", type("Opaque", (), {})])
def test_what_is_no_usable_type_is_refused_at_once(output):
    with pytest.raises(SetupError, match="such as a pydantic model"):
        typed(output=output)


class Crash(Exception):
    pass


@pytest.mark.parametrize("at", range(1, 11))
def test_a_crash_after_any_event_loses_no_pass(tmp_path, at):
    seen = []

    def watch(event):
        seen.extend([event] * isinstance(event, events.Event))
        if len(seen) == at:
            raise Crash

    with pytest.raises(Crash):
        typed(HOT, GOOD, journal=tmp_path / "j.db", watch=watch).run("Oslo?", id="r")
    run = typed(HOT, GOOD, journal=tmp_path / "j.db").resume("r")
    assert (run.output, len(run.requests), replay(run.events)) == (OSLO, 4, None)


def test_a_fork_a_later_turn_and_an_export_keep_the_type(tmp_path):
    agent = typed(GOOD, final("Still 3."), GOOD)
    run = agent.run("Oslo?")
    fork = agent.fork(run.id, 2, Scripted([final("It is 4."), '{"city": "Oslo", "celsius": 4}']))
    assert (fork.output.celsius, agent.get(run.id).output, replay(fork.events)) == (4, OSLO, None)
    assert agent.run("And now?", after=run).output == OSLO
    (tmp_path / "run.jsonl").write_text(run.export(), encoding="utf-8")
    assert_replays(tmp_path / "run.jsonl", [weather])


def test_a_limit_gives_no_output():
    run = typed(GOOD, max_steps=1).run("Oslo?")
    assert (run.status, run.output) == ("limit", None)


def test_without_the_type_the_recorded_schema_judges(tmp_path, footwork):
    journal = tmp_path / "journal.db"
    model = script(tmp_path, final("Cold."), "no", "no", "no", '{"city": "Oslo"}', GOOD)
    run = Agent(model, output=Weather, journal=journal).run("Oslo?")
    with pytest.raises(SetupError, match="output type has changed"):
        Agent(model, output=Trip, journal=journal).resume(run.id)
    done = footwork("resume", run.id, "--json", env={"FOOTWORK_HOME": str(tmp_path)})
    assert done.returncode == 0 and "celsius is missing" in done.stderr
    assert json.loads(done.stdout)["output"] == json.loads(GOOD)
    assert Agent(model, output=Weather, journal=journal).get(run.id).output == OSLO
    assert Agent(model, journal=journal).get(run.id).output == json.loads(GOOD)


def test_type_checkers_see_the_types(tmp_path):
    (tmp_path / "program.py").write_text(
        "from footwork import Agent, Context, Run\n"
        "reveal_type(Agent(output=list[int]).run('x').output)\n"
        "def look(context: Context[bytes]) -> None:\n    reveal_type(context.deps)\n"
        "plain: Run = Agent().run('x')\n"
    )
    words = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", str(tmp_path / "program.py")]
    done = subprocess.run(words, capture_output=True, text=True)
    assert done.returncode == 0 and "list[int] | None" in done.stdout.replace("builtins.", ""), done.stdout
    assert 'bytes"' in done.stdout


class Invoice(BaseModel):
    total: Decimal = Decimal(0)
    items: list[str] = []


def test_a_typed_answer_keeps_every_digit():
    assert typed('{"total": 1234567890.123456789}', output=Invoice).run("Sum.").output.total == Decimal(
        "1234567890.123456789"
    )


def test_keys_that_the_type_lacks_are_sent_back():
    run = typed('{"sum": 3}', '{"total": 3}', output=Invoice).run("Sum.")
    assert run.output.total == 3 and "no field sum" in prompt(run.requests[-1])


@pytest.mark.parametrize(("count", "status"), [(300, "done"), (3000, "failed")])
def test_an_answer_gets_its_type_whole_or_not_at_all(count, status):
    items = [f"item {number}" for number in range(count)]
    model = Scripted([final(", ".join(items)), json.dumps({"items": items})], context=8192)
    run = Agent(model, output=Invoice).run("List them.")
    assert run.status == status
    assert ", ".join(items) in (prompt(run.requests[-1]) if status == "done" else run.answer)


def test_the_next_turn_is_shown_the_typed_answer():
    agent = typed(GOOD)
    following = agent.using(Scripted([final(), GOOD])).run("And tomorrow?", after=agent.run("Oslo?"))
    assert '"celsius": 3' in prompt(following.requests[0])


def test_the_last_pass_sees_all_that_fits():
    notes, report = "Oslo is cold. " * 500, "It snows. " * 600

    def weather(city: str) -> str:
        return report

    run = Agent(Scripted([*WORK, GOOD], context=8192), [weather], output=Weather).run(notes)
    assert all(text in run.requests[-1].messages[-1].text for text in (notes, report))
