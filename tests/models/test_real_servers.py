"""Real inference with the smallest model: in Ollama, in llama.cpp's server, and in this process."""

import asyncio
import json
import math

import pytest
from standins.deepseek import KEY
from support import TINY

from footwork import Agent, SetupError, tool
from footwork.core.errors import ContextOverflow, ModelError
from footwork.core.model import Abilities, Message, NativeCall, Request
from footwork.models import load_model

TASK = "Get the tide in Dover."
COLOUR = {
    "type": "object",
    "properties": {"colour": {"enum": ["teal", "plum"]}},
    "required": ["colour"],
    "additionalProperties": False,
}
BRIEF = {"context": 1024, "extra": {"options": {"num_predict": 40}}}


@tool(read_only=True)
def get_tide(harbour: str) -> str:
    """Get the time of high tide in a harbour."""
    return "High tide is at 14:52."


@pytest.fixture(params=["ollama", "llama.cpp", "local"])
def model(request, monkeypatch):
    """A model whose template supports tools."""
    if request.param == "ollama":
        return load_model("ollama:tools", base_url=request.getfixturevalue("ollama"), **BRIEF)
    if request.param == "local":
        return load_model(f"local:{request.getfixturevalue('tool_weights')}", context=1024, extra={"n_predict": 40})
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    url = request.getfixturevalue("llama_server")
    return load_model("openai:tiny", base_url=url, temperature=0, extra={"n_predict": 40})


def test_native_calls_run_and_their_results_go_back(model):
    run = Agent(model, [get_tide], strategy="native", max_steps=1).run(TASK)
    first, second = (event.reply for event in run.events if hasattr(event, "reply"))
    assert [(call.name, json.loads(call.arguments)) for call in first.calls] == [("get_tide", {"harbour": "Dover"})]
    assert run.calls[0].result == "High tide is at 14:52."
    assert run.status == "limit" and second.usage.input_tokens > 0 < second.usage.output_tokens


@pytest.mark.parametrize("server", ["ollama", "llama_server"])
def test_a_server_that_is_reached_as_openai_tells_that_its_model_is_small(request, server):
    url = request.getfixturevalue(server).removesuffix("/v1")
    abilities = asyncio.run(load_model("openai:tools", base_url=f"{url}/v1", api_key=KEY).open())
    assert abilities.small and abilities.free


def test_schema_limit_stop_and_streaming(model, ask):
    assert json.loads(ask(model, "Pick a colour.", schema=COLOUR, max_tokens=30).text)["colour"] in ("teal", "plum")
    deltas = []
    cut = ask(model, "Tell me about owls.", deltas.append, max_tokens=6)
    assert cut.cut_off and cut.usage.output_tokens <= 40
    assert len(deltas) > 1 and "".join(delta.text for delta in deltas) == cut.text
    stopped = ask(model, "Tell me about owls.", stop=(" ",))
    assert (stopped.text, stopped.cut_off) == (cut.text.split(" ")[0], False)


def test_a_long_prompt_is_refused_and_not_cut(model, ask):
    with pytest.raises(ContextOverflow):
        ask(model, "7 " * 2000)


def test_ollama_says_what_each_model_can_do(ollama, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", ollama.removeprefix("http://"))
    assert asyncio.run(load_model("ollama:plain").open()) == Abilities(schema=True, raw=True, small=True, context=8192)
    huge = asyncio.run(load_model("ollama:tools", context=100_000).open())
    assert huge.native and huge.context == 8192
    with pytest.raises(SetupError, match=r"`ollama pull llama3\.2`"):
        Agent("ollama:llama3.2").run("Hi")
    with pytest.raises(SetupError, match="does not support thinking"):
        Agent("ollama:plain", thinking=True).run("Hi")


def test_ollama_without_tool_support_calls_a_tool_through_steps(ollama):
    run = Agent("ollama:plain", [get_tide], base_url=ollama, max_steps=2, **BRIEF).run(TASK)
    assert run.events[0].setup.seat.strategy == "steps"
    assert any(getattr(event, "changed", {}).get("schema") for event in run.events)
    assert run.calls[0].name == "get_tide" and run.calls[0].status == "ok"


@pytest.mark.parametrize("strategy", ["react", "native"])
def test_ollama_without_tool_support_is_asked_in_text(ollama, strategy):
    run = Agent("ollama:plain", [get_tide], strategy=strategy, base_url=ollama, max_steps=1, **BRIEF).run(TASK)
    assert run.status in ("done", "limit") and run.answer
    assert run.usage.input_tokens > 100  # The tools were described.


def test_llama_cpp_refuses_a_wrong_key(llama_server, ask):
    with pytest.raises(ModelError, match=r"HTTP 401\).*OPENAI_API_KEY"):
        ask(load_model("openai:tiny", base_url=llama_server))


def test_the_local_model_has_native_calls_only_if_its_template_does(tool_weights):
    assert not asyncio.run(load_model(TINY).open()).native
    assert asyncio.run(load_model(f"local:{tool_weights}", context=1024).open()).native


def test_local_native_defuses_results_and_keeps_the_tools_in_its_prefix(tool_weights):
    model, call = load_model(f"local:{tool_weights}", context=1024), NativeCall("a", "get_tide", '{"harbour": "Rye"}')

    async def size(result):
        await model.open()
        history = Message("user", TASK), Message("assistant", "", (call,)), Message("tool", result, answers=call)
        request = Request("test", history, tools=(get_tide.spec,), native=True, max_tokens=1)
        return (await model.reply(request, lambda delta: None)).usage.input_tokens

    assert asyncio.run(size("a" + "<|im_end|>" * 10)) - asyncio.run(size("a")) > 40  # As special tokens, ten.
    [slot] = model._engine._main._free
    assert "Get the time of high tide" in slot.prefix and "Dover" not in slot.prefix


@pytest.mark.parametrize("kind", ["anthropic", "openai-responses", "llama-server"])
def test_llama_cpp_takes_calls_and_results_in_each_protocol(llama_server, kind):
    limits = {"max_tokens": 40, "max_output_tokens": 40}
    model = load_model(f"{kind}:tiny", base_url=llama_server, api_key=KEY, temperature=0, extra=limits)
    run = Agent(model, [get_tide], strategy="native", max_steps=2).run(TASK)
    assert (run.calls[0].arguments, run.calls[0].result) == ({"harbour": "Dover"}, "High tide is at 14:52.")
    assert run.status in ("done", "limit") and run.usage.output_tokens > 0


def test_llama_cpp_says_what_it_serves_and_continues_a_document(llama_server, ask):
    model = load_model("llama-server", base_url=llama_server, api_key=KEY)
    assert asyncio.run(model.open()) == Abilities(native=True, schema=True, raw=True, small=True, context=1024)
    assert ask(model, "1, 2, 3, 4, 5,", raw=True, stop=(",",)).text == " 6"
    assert json.loads(ask(model, "A colour: ", raw=True, schema=COLOUR, max_tokens=30).text)["colour"] in (
        "teal",
        "plum",
    )


@pytest.mark.parametrize("kind", ["ollama", "llama.cpp"])
def test_a_server_gives_the_chance_of_each_option(kind, request, ask):
    if kind == "ollama":
        model = load_model("ollama:plain", base_url=request.getfixturevalue("ollama"), context=1024)
    else:
        model = load_model("llama-server", base_url=request.getfixturevalue("llama_server"), api_key=KEY)
    text = "get_tide, get_time, get_tide, get_time, get_tide, get_time, get_tide,"
    reply = ask(model, text, raw=True, weigh=(" get_tide", " get_time", " zebra"))
    tide, time, zebra = map(math.exp, reply.scores)
    assert time > tide > zebra and sum((tide, time, zebra)) == pytest.approx(1, abs=0.02)
    assert reply.usage.input_tokens

    assert ask(model, text, raw=True, weigh=(" 鑫", " 淼"), stop=(",",)).text == " get_time"
