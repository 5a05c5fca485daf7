"""A run keeps each body as its provider sent it."""

import json

import pytest
from standins.deepseek import Raw, Say, error
from support import act

from footwork import Agent, events, tool
from footwork.core.requests import body_of

WEATHER = tool(lambda: "晴", name="查天气", read_only=True)


def bodies(run):
    all = run.state.events
    passes = [at for at, one in enumerate(all) if isinstance(one, events.Replied | events.Unanswered)]
    return [{name: json.loads(text) for name, text in body_of(all, at).items()} for at in passes]


@pytest.mark.parametrize("model", ["openai:m", "deepseek", "openai-responses:m", "anthropic:m", "ollama:m"])
def test_each_provider_leaves_the_body_that_it_sent(server, model):
    shown = Raw({"capabilities": ["completion", "tools"]})
    server.replies = [*[shown] * (model == "ollama:m"), error(400)]
    history = [{"role": "user", "content": "你好"}, {"role": "assistant", "content": "Hi"}]
    run = Agent(model, [WEATHER], base_url=server.url, api_key="k", context=9000).run("Go.", history=history)
    assert bodies(run) == [server.seen[-1].body] and "tools" in server.seen[-1].body


def test_bodies_hold_over_failures_and_turns_and_are_stored_once(server, tmp_path):
    extra, journal = {"vendor": {"api_key": "hunter2"}}, tmp_path / "runs.db"
    agent = Agent("openai:m", [WEATHER], base_url=server.url, context=9000, max_steps=2, extra=extra, journal=journal)
    server.replies = [Say(act("查天气")), error(400), Say(act("查天气")), Say("晴"), Say("Yes")]
    run = agent.run("Sure?", after=agent.resume(agent.run("x" * 5000).id).id)
    assert bodies(agent.get(run.id)) == [seen.body | {"vendor": {"api_key": "[hidden]"}} for seen in server.seen]
    assert run.answer == "Yes" and run.export().count("x" * 5000) == 3  # The task, the request and the body.
