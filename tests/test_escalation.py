"""A second model takes the step that the first cannot, and hands back."""

import json
import math
import socket
from dataclasses import replace

import pytest
from standins.scribe import Scribe, plan
from support import act, final, prompt, script

from footwork import Agent, Model, ModelError, tool
from footwork.events import Seated
from footwork.models import RemoteHuman, Reply, Scripted, Usage
from footwork.models.local.scores import least_likely
from footwork.testing import assert_replays

PAY = act("pay", to="Ann")


@pytest.fixture
def paid():
    return []


@pytest.fixture
def tools(paid):
    def pay(to: str):
        paid.append(to)

    return [pay, tool(lambda: "Ann owes nothing", name="look", read_only=True)]


def reasons(run):
    """The codes of why each step was escalated."""
    return [[one.code for one in event.findings] for event in run.events if isinstance(event, Seated) and event.reason]


def who(run):
    return ["second" if step.escalated else "first" for step in run.state.turn.steps]


def test_a_run_that_goes_well_never_meets_the_second_model(tools):
    class Remote(Model):
        name = "remote"

        async def open(self):
            raise AssertionError("it was contacted")

        async def reply(self, request, emit):
            raise AssertionError("it was asked")

    run = Agent(Scripted(["Action: pay", PAY, final()]), tools, escalate=Remote()).run("Pay Ann.")
    assert (run.outcome, run.escalations) == ("completed", {})


def test_two_misses_are_escalated_and_the_seat_is_handed_back(tools, paid, tmp_path):
    first = Scripted([act("send"), act("pay"), act("send", a=1), act("pay", at="Bob"), final("Both paid.")])
    agent = Agent(first, tools, escalate=Scripted([PAY, act("pay", to="Bob")]), lessons=[])
    run = agent.run("Pay Ann and Bob.")
    assert who(run) == ["first", "first", "second"] * 2
    assert (run.answer, paid, list(run.escalations)) == ("Both paid.", ["Ann", "Bob"], [3, 6])
    assert "Pay Ann and Bob." in prompt(run.requests[5]) and '"to": "Ann"' in prompt(run.requests[5])
    assert [call.arguments for call in agent.teach(run).calls] == [{"to": "Ann"}, {"to": "Bob"}]
    (tmp_path / "run.jsonl").write_text(run.export())
    assert_replays(tmp_path / "run.jsonl")


def test_a_model_that_repeats_itself_is_helped_before_the_guard_stops_it(tools):
    run = Agent(Scripted([act("look")] * 9), tools, escalate=Scripted([final("Nothing.")])).run("What is owed?")
    assert (run.outcome, run.escalations) == ("completed", {4: "it is repeating itself"})


def test_the_second_model_repeats_no_effect(tools, paid):
    run = Agent(Scripted([PAY]), tools, escalate=Scripted([PAY, final()])).run("Pay Ann.")
    assert (run.status, paid) == ("done", ["Ann"])


def test_giving_up_is_escalated(tools, paid):
    lines = [*plan(actions="a tool that I lack"), "Decline in English: I cannot.", "Answer in English: Paid."]
    run = Agent(Scribe(*lines), tools, escalate=Scripted([PAY, final("Ann is paid.")])).run("Settle with Ann.")
    assert run.escalations[1] == "it gave up: I cannot."
    assert (run.outcome, run.answer, paid) == ("completed", "Ann is paid.", ["Ann"])


class Stronger(Scribe):
    name = "stronger"


@pytest.mark.parametrize(
    "wrong",
    [
        [*plan(actions="a tool that I lack"), "Decline in English: I cannot."],
        [*plan(), 'Call: pay {"to": "Ann"}'],
    ],
    ids=["it lacks a tool", "it orders nothing"],
)
def test_a_second_model_is_not_bound_by_the_plan_of_the_first(tools, paid, wrong, tmp_path):
    class Marking(Scribe):
        async def reply(self, request, emit):
            if " changes something" in request.weigh:
                return Reply(scores=(0.0, -9.0))
            return await super().reply(request, emit)

    second = Stronger(*plan(actions="pay"), 'Call: pay {"to": "Ann"}')
    run = Agent(Marking(*wrong, "Answer in English: Paid."), tools, escalate=second).run("Settle with Ann.")
    assert (run.outcome, run.answer, paid, len(run.escalations)) == ("completed", "Paid.", ["Ann"], 1)
    (tmp_path / "run.jsonl").write_text(run.export())
    assert_replays(tmp_path / "run.jsonl")


def test_a_fork_by_another_model_is_not_bound_by_the_plan_or_its_verdicts(tools, paid):
    check = ["Check: is it true that Ann owes? She does not.", "Verdict: no"]
    lines = [*plan("look", "pay only if Ann owes"), "Call: look", *check, "Answer in English: She owes none."]
    agent = Agent(Scribe(*lines), tools)
    run = agent.run("See what Ann owes, and pay her.")
    second = Stronger(*plan("look", "pay"), 'Call: pay {"to": "Ann"}', "Answer in English: Paid.")
    assert (agent.fork(run.id, 3, second).answer, paid) == ("Paid.", ["Ann"])
    assert not second.saw("She does not.")


class Wavering(Scribe):
    async def reply(self, request, emit):
        reply = await super().reply(request, emit)
        scores = tuple(score or math.log(0.5) for score in reply.scores)
        return replace(reply, scores=scores, usage=Usage(10, 1))


def test_doubt_is_escalated_before_an_effect_and_not_before_a_look_up(tools, paid):
    lines = [*plan("look", "pay"), "Call: look", 'Call: pay {"to": "Bob"}', "Answer in English: Paid."]
    run = Agent(Wavering(*lines), tools, escalate=(second := Scripted([PAY]))).run("Pay Ann, not Bob.")
    assert (list(run.escalations), reasons(run)[0][-1], paid) == ([2], "unsure", ["Ann"])
    assert run.usage_by_model == {"scribe": run.usage, second.name: Usage()}


def test_doubt_about_an_argument_is_escalated(tools, paid):
    class Guessing(Scribe):
        async def reply(self, request, emit):
            reply = await super().reply(request, emit)
            return replace(reply, scores=(math.log(0.5),)) if request.grammar else reply

    lines = [*plan(actions="pay"), 'Call: pay {"to": "Bob"}', "Answer in English: Paid."]
    run = Agent(Guessing(*lines), tools, escalate=Scripted([PAY])).run("Pay Ann, not Bob.")
    assert (list(run.escalations), reasons(run)[0][-1], paid) == ([1], "unsure", ["Ann"])


@pytest.mark.parametrize("verdict", ["yes", "no"])
def test_doubt_about_a_condition_is_escalated(tools, paid, verdict):
    check = ["Check: is it true that Ann owes nothing? It seems so.", f"Verdict: {verdict}"]
    lines = [*plan("look", "pay only if Ann owes nothing"), "Call: look", *check, "Answer in English: Paid."]
    run = Agent(Wavering(*lines), tools, escalate=Scripted([PAY])).run("Pay Ann if she owes nothing.")
    assert (run.escalations, paid) == ({2: "it was unsure whether to call pay"}, ["Ann"])


def refill(days: int):
    return "Ordered."


def test_an_amount_that_the_model_worked_out_is_escalated():
    first, second = Scripted([act("refill", days=39), final()]), Scripted([act("refill", days=46)])
    run = Agent(first, [refill], escalate=second).run("Pills for six weeks and four days.")
    assert reasons(run) == [["doubted_call", "worked_out"]]
    assert [call.arguments for call in run.calls] == [{"days": 46}]


@pytest.mark.parametrize(("task", "days"), [("Pills for 46 days.", 46), ("开４６天的药", 46), ("Pills for a day.", 1)])
def test_an_amount_that_was_given_is_not_escalated(task, days):
    run = Agent(Scripted([act("refill", days=days), final()]), [refill], escalate=Scripted([])).run(task)
    assert (run.status, run.escalations) == ("done", {})


def test_a_number_in_an_unmarked_look_up_is_not_escalated():
    def latest(count: int):
        return ["Ann"]

    lines = [*plan("latest"), "latest (): only gives information", 'Call: latest {"count": 50}']
    model = Scribe(*lines, "Answer in English: Ann.")
    run = Agent(model, [latest], escalate=Scripted([])).run("Who came last?")
    assert (run.calls[0].status, run.escalations) == ("ok", {})


def test_only_the_tokens_of_names_and_figures_count_as_doubt():
    tokens = [
        ('{"to": "', -0.1),
        ("Bob", -0.4),
        ('", "', -0.2),
        ('body": "', -5.0),
        ("Do pay", -3.0),
        (' up soon"', -2.0),
        ("}", 0),
    ]
    assert least_likely(tokens) == (-0.4,)


def test_a_question_is_escalated_only_after_a_miss(tools):
    asking = "Ask in English: Who?"
    run = Agent(Scribe(*plan(actions="pay"), asking), tools, escalate=Scripted([])).run("Pay them.")
    assert (run.outcome, run.escalations) == ("asked", {})

    lines = [
        *plan("look", "pay"),
        "Call: look",
        'Call: pay {"to": "ann@example.com"}',
        asking,
        "Answer in English: Paid.",
    ]
    run = Agent(Scribe(*lines), tools, escalate=Scripted([PAY])).run("Pay Ann.")
    assert (run.outcome, run.escalations) == ("completed", {3: "it was stuck, and would have asked: Who?"})


@tool(read_only=True)
def search(name: str):
    return [{"name": "Ann", "owes": 3}] if name == "Ann" else []


def searching(*names):
    return [*plan("search"), *(f'Call: search {{"name": "{name}"}}' for name in names)]


def test_an_answer_straight_after_a_miss_is_escalated():
    lines = [*searching("Bob", "Eve"), "Answer in English: None.", "Answer in English: 3"]
    second = Scripted([act("search", name="Ann")])
    run = Agent(Scribe(*lines), [search], escalate=second).run("What does Ann owe, not Bob or Eve?")
    assert run.answer == "3"
    assert run.escalations == {3: "its last step came to nothing, and it would have answered: None."}


def test_a_typed_answer_after_a_miss_is_escalated_once():
    first = Scribe(*searching("Bob", "Eve"), "Answer in English: 1")
    second = Scripted([final("Nothing."), '{"value": 0}'])
    run = Agent(first, [search], output=int, escalate=second).run("What do Bob and Eve owe?")
    assert (run.answer, run.output, len(run.escalations)) == ("Nothing.", 0, 1)


def test_an_answer_after_a_miss_and_a_later_find_is_not_escalated():
    lines = [*searching("Bob", "Ann"), "Answer in English: 3"]
    run = Agent(Scribe(*lines), [search], escalate=Scripted([])).run("What does Ann owe, not Bob?")
    assert (run.answer, run.escalations) == ("3", {})


def test_an_action_that_returns_nothing_is_no_miss():
    lines = [*plan(actions="flush"), "Call: flush", "Answer in English: Flushed."]
    run = Agent(Scribe(*lines), [search, tool(lambda: "", name="flush", approval=False)], escalate=Scripted([])).run(
        "Flush it."
    )
    assert (run.outcome, run.escalations) == ("completed", {})


def test_a_model_that_cannot_be_reached_is_tried_again_at_each_step(tools):
    class Flaky(Scripted):
        async def reply(self, request, emit):
            if "Observation: Done." not in prompt(request):
                raise ModelError("The server is down.")
            return await super().reply(request, emit)

    run = Agent(Flaky([final("Paid.")]), tools, escalate=Scripted([PAY])).run("Pay Ann.")
    assert (run.answer, run.escalations) == ("Paid.", {1: "it failed: The server is down."})


def test_a_server_that_is_down_from_the_start_is_escalated_too():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{closed.getsockname()[1]}"
        run = Agent("ollama:any", base_url=address, escalate=Scripted([final("Hello.")])).run("Hi")
    assert run.answer == "Hello." and "Ollama" in run.escalations[1]


def test_an_answer_that_never_fits_its_type_is_escalated():
    run = Agent(Scripted([final("Three."), "a", "b", "c"]), output=int, escalate=Scripted(['{"value": 3}'])).run("1+2")
    assert run.output == 3


def test_when_both_fail_the_run_fails(tools):
    run = Agent(Scripted([]), tools, escalate=Scripted([PAY])).run("Pay Ann.")
    assert (run.status, len(run.escalations)) == ("failed", 2)


def test_a_person_elsewhere_takes_the_step(tools, paid):
    agent = Agent(Scripted([act("x"), act("y"), final("Paid.")]), tools, escalate=RemoteHuman())
    run = agent.run("Pay Ann.")
    assert run.status == "waiting" and "Pay Ann." in prompt(run.prompt)
    agent.reply(run.id, PAY)
    assert (agent.resume(run.id).answer, paid) == ("Paid.", ["Ann"])


def test_the_trace_says_who_took_each_step(footwork, tmp_path):
    first = script(tmp_path, act("sum"), act("add"), final("It is 42."))
    typed = f"{act('calculator', expression='6 * 7')}\n\n"
    done = footwork("run", "Six sevens?", "-m", first, "--escalate", "human", "--json", stdin=typed)
    run = json.loads(done.stdout)
    assert (run["answer"], run["calls"][2]["result"], run["escalations"][0]["step"]) == ("It is 42.", "42", 3)
    for trace in (done.stderr, footwork("show", "last").stdout):
        assert trace.index("escalated step 3 goes to human") < trace.index(f"back to {first}")


def test_an_evaluation_counts_the_escalations(footwork, tmp_path):
    (tmp_path / "tasks.jsonl").write_text('{"prompt": "Hi", "answer": "done"}')
    script(tmp_path, final(), name="big.json")
    (tmp_path / "footwork.toml").write_text('escalate = "script:big.json"')
    table = footwork("eval", "tasks.jsonl", "-m", script(tmp_path, act("a"), act("b"))).stdout
    assert "escalated steps 1 of 3" in " ".join(table.split())


def test_a_second_model_that_is_down_does_not_trap_the_run(tools):
    agent = Agent(Scripted([act("x"), act("y"), final()]), tools, escalate=Scripted([]))
    run = agent.run("Hello")
    assert (run.status, agent.resume(run.id).status) == ("failed", "done")
    assert agent.fork(run.id, 3, Scripted([final("Hi.")])).answer == "Hi."
