"""A slip in a model, a strategy or a hook of the user's own is named, and leaves no run running."""

import pytest
from support import final

from footwork import Agent, Hooks, Model, SetupError, Strategy
from footwork.journal import MemoryJournal
from footwork.models import Abilities, Message, NativeCall, Reply, Request, Scripted
from footwork.strategies import finish


def model_that(reply, **more):
    async def replying(self, request, emit):
        return reply(request, emit)

    return type("Own", (Model,), {"name": "own", "reply": replying} | more)()


@pytest.mark.parametrize(
    ("reply", "told"),
    [
        (lambda request, emit: "hi", "returns Reply(text)"),
        (lambda request, emit: emit("hi"), "emit(Delta(text))"),
        (lambda request, emit: Reply("hi", usage={"input_tokens": 1}), "usage as Usage"),
        (lambda request, emit: Reply(calls=[NativeCall("1", "f", {})]), "NativeCall(id, name, json)"),
    ],
)
def test_a_wrong_reply_fails_the_run_with_a_hint(tmp_path, reply, told):
    run = Agent(model_that(reply), journal=tmp_path / "j.db").run("go")
    assert run.status == "failed" and told in run.reason


def test_an_sdks_none_is_no_text():
    async def native(self):
        return Abilities(native=True)

    def reply(request, emit):
        return Reply("ok", None) if request.messages[-1].answers else Reply(None, [NativeCall("1", "ping", "{}")])

    def ping() -> str:
        return "pong"

    assert Agent(model_that(reply, open=native), [ping]).run("go").calls[0].result == "pong"


def test_open_must_say_what_the_model_can_do():
    with pytest.raises(SetupError, match="returns Abilities"):
        Agent(model_that(None, open=lambda self: None)).run("go")


def test_an_own_models_secrets_are_not_stored():
    model = model_that(lambda *_: Reply("hi"), settings={"extra": {"api_key": "hunter2", "seed": 7}})
    export = Agent(model).run("go").export()
    assert "hunter2" not in export and "seed" in export


REQUEST = Request("step", (Message("user", "go"),))


def bare_event(self, state):
    yield REQUEST
    return finish(state, "done")


def yields_text(self, state):
    yield "hi"


async def is_async(self, state):
    yield REQUEST


@pytest.mark.parametrize(
    ("think", "told"), [(bare_event, "return a list"), (yields_text, "yield a Request"), (is_async, "be a plain `def`")]
)
def test_a_wrong_strategy_is_named(think, told):
    agent = Agent(Scripted([final()]), strategy=type("Mine", (Strategy,), {"think": think})())
    with pytest.raises(SetupError, match=f"Mine.think must {told}"):
        agent.run("go")
    assert agent.get("last").status == "failed"


@pytest.mark.parametrize("name", ["before_tool_call", "on_call", "befor_call"])
def test_a_misnamed_hook_is_refused(name):
    with pytest.raises(SetupError, match=f"Guard.{name} is no hook"):
        Agent(Scripted([]), hooks=[type("Guard", (Hooks,), {name: lambda *_: None})()])


@pytest.mark.parametrize(
    ("mistake", "told"),
    [
        (lambda: Agent(Scripted([]), system_prompt="Hi"), "no option or setting 'system_prompt'.*instructions"),
        (lambda: Agent(Scripted([])).run("go", messages=[]), "no option or setting 'messages'.*history"),
        (lambda: Agent(Scripted([])).run([{"role": "user"}]), "history="),
        (lambda: Agent(Scripted([]), ["calculator"]), "footwork.toolbox"),
        (lambda: Agent(Scripted([]), journal=MemoryJournal), "an instance"),
    ],
)
def test_a_misplaced_option_is_pointed_to_its_place(mistake, told):
    with pytest.raises(SetupError, match=told):
        mistake()
