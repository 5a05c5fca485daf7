"""Services by name: their keys, their quirks and their faults."""

import json

import pytest
from standins.deepseek import KEY, Raw, Say, delta, error, events

from footwork import Agent, ContextOverflow, ModelError, SetupError, tool
from footwork.models import load_model
from footwork.models.http import endpoint


@tool(read_only=True)
def look(room: str = ""):
    return room


@pytest.mark.parametrize(
    ("name", "variable", "off"),
    [
        ("qwen:m", "DASHSCOPE_API_KEY", {"enable_thinking": False, "temperature": 0}),
        ("siliconflow:a/m", "SILICONFLOW_API_KEY", {"enable_thinking": False, "temperature": 0}),
        ("kimi:kimi-k2.6", "MOONSHOT_API_KEY", {"thinking": {"type": "disabled"}}),
        ("kimi:kimi-k3", "MOONSHOT_API_KEY", {"reasoning_effort": "low"}),
        ("glm:m", "ZHIPUAI_API_KEY", {"thinking": {"type": "disabled"}, "temperature": 0}),
        ("openrouter:a/m:free", "OPENROUTER_API_KEY", {"reasoning": {"enabled": False}, "temperature": 0}),
        ("gemini:gemini-3-pro", "GEMINI_API_KEY", {"reasoning_effort": "low", "temperature": 0}),
    ],
)
def test_each_has_its_key_and_its_way_to_stop_thinking(server, ask, monkeypatch, name, variable, off):
    monkeypatch.setenv("OPENAI_API_KEY", "not for this one")
    with pytest.raises(SetupError, match="needs a key"):
        load_model(name)
    monkeypatch.setenv(variable, KEY)
    server.replies.append(Say("Hi"))
    ask(load_model(name, base_url=server.url, thinking=False, temperature=0))
    [seen] = server.seen
    assert seen.headers["Authorization"] == f"Bearer {KEY}" and seen.body.pop("model") == name.partition(":")[2]
    assert {key: value for key, value in seen.body.items() if not key.startswith(("messages", "stream"))} == off


@pytest.mark.parametrize("name", ["openai:m", "anthropic:m", "qwen:m"])
def test_a_key_and_headers_are_sent_but_never_kept(server, tmp_path, capsys, name):
    pass_ = "gate-0123456789abcdef"
    server.replies.append(error(401, f"{KEY} and {pass_} are wrong"))
    options = {"api_key": KEY, "headers": {"X-Gate": pass_}, "journal": tmp_path / "runs.db", "verbose": True}
    run = Agent(name, base_url=server.url, **options).run("Hi")
    assert server.seen[0].headers["X-Gate"] == pass_ and KEY in str(server.seen[0].headers)
    assert "Check the key in api_key" in run.reason and "0123456789" not in run.export() + capsys.readouterr().err


@pytest.mark.parametrize("headers", [{"A": "b\r\nC: d"}, {"A": "密"}, {"A": 1}, "A: b"])
def test_a_header_that_cannot_be_sent_is_refused(headers):
    with pytest.raises(SetupError, match="headers must be"):
        load_model("openai:m", api_key=KEY, headers=headers)


LM_STUDIO = {"key": "m", "params_string": "1.7B", "loaded_instances": [{"config": {"context_length": 9000}}]}
LLAMA = {
    "/v1/models": {"data": [{"id": "m", "meta": {"n_params": 3e9}}]},
    "/props": {"default_generation_settings": {"n_ctx": 9000}},
}


@pytest.mark.parametrize(
    ("name", "pages", "strategy"),
    [
        ("lmstudio", {"/api/v1/models": {"models": [LM_STUDIO]}}, "steps"),
        ("lmstudio:m", {"/api/v1/models": {"models": [LM_STUDIO | {"params_string": "30B-A3B"}]}}, "native"),
        ("vllm", {"/v1/models": {"data": [{"id": "m", "max_model_len": 9000}]}}, "native"),
        ("vllm", {"/v1/models": {"data": [{"id": "m", "max_model_len": 9000, "root": "a/Qwen2.5-1.5B"}]}}, "steps"),
        ("llama-server", LLAMA, "steps"),
        ("openai:m", LLAMA, "native"),
    ],
)
def test_a_local_server_is_asked_what_it_serves(server, name, pages, strategy):
    server.pages, server.replies = pages, [error(400)]
    seat = Agent(name, base_url=f"{server.url}/v1").run("Hi").state.seat
    assert (seat.strategy, seat.abilities.context, server.bodies[0]["model"]) == (strategy, 9000, "m")


LISTED = {"/v1/models": {"data": [{"id": "m:latest"}, {"id": "other"}]}}
ON_OLLAMA = {"name": "m:latest", "details": {"parameter_size": "3.2B"}}


@pytest.mark.parametrize(
    ("name", "pages", "status", "cost"),
    [
        ("openai:m", LLAMA, "waiting", 0),
        ("openai:m", LISTED | {"/api/v1/models": {"models": [LM_STUDIO]}}, "waiting", 0),
        ("openai:m", LISTED | {"/api/tags": {"models": [ON_OLLAMA]}}, "waiting", 0),
        ("openai:m", LISTED | {"/api/tags": {"models": [ON_OLLAMA | {"remote_host": "cloud"}]}}, "done", None),
        ("openai:m", LISTED, "done", None),
        ("openai:llama3.2:3b", {}, "waiting", None),
        ("siliconflow:Qwen/Qwen2.5-1.5B-Instruct", {}, "waiting", None),
        ("openrouter:qwen/qwen3-30b-a3b", {}, "done", None),
        ("qwen:qwen2.5-instruct-1m", {}, "done", None),
    ],
)
def test_a_small_model_is_guarded_however_it_is_reached(server, name, pages, status, cost):
    def refund(order: str):
        """Refund an order."""

    server.pages, server.replies = pages, [Say(calls=[("refund", '{"order": "all"}')]), Say("Done.")]
    run = Agent(name, [refund], base_url=f"{server.url}/v1", api_key=KEY, context=9000).run("What is your policy?")
    assert (run.status, len(run.effects), run.cost) == (status, status == "done", cost)
    assert run.state.seat.strategy == "native"


@pytest.mark.parametrize(("name", "small"), [("qwen3:1.7b", True), ("claude-haiku-4-5", False)])
def test_a_size_in_the_name_counts_under_anthropics_protocol_too(server, name, small):
    server.replies = [error(400)]
    seat = Agent(f"anthropic:{name}", base_url=server.url, api_key=KEY).run("Hi").state.seat
    assert (seat.abilities.small, seat.strategy) == (small, "native")


def test_a_local_server_that_is_not_there_says_so_before_any_run(closed_port):
    with pytest.raises(SetupError, match=r"vLLM at .* cannot be reached"):
        Agent("vllm", base_url=f"http://127.0.0.1:{closed_port}/v1").run("Hi")


def test_a_limit_for_a_minute_is_waited_out(server, ask, monkeypatch):
    pauses, sleep = [], endpoint.asyncio.sleep
    monkeypatch.setattr(endpoint, "FIRST_PAUSE", 0.5)
    monkeypatch.setattr(endpoint.asyncio, "sleep", lambda seconds: pauses.append(seconds) or sleep(0))
    server.replies += [error(429, code="insufficient_quota")] * 8 + [Say("Hi")]
    assert ask(load_model("qwen:m", base_url=server.url, api_key=KEY)).text == "Hi" and sum(pauses) > 60


@pytest.mark.parametrize(
    ("name", "refusal"),
    [
        ("openai:m", error(429, code="insufficient_quota")),
        ("qwen:m", error(400, code="Arrearage")),
        ("glm:m", error(429, code="1113")),
        ("kimi:m", error(429, type="exceeded_current_quota_error")),
        ("siliconflow:m", Raw({"code": 30001, "message": "Sorry, your account balance is insufficient"}, 403)),
        ("anthropic:m", error(400, "Your credit balance is too low")),
    ],
)
def test_an_empty_balance_is_not_waited_for(server, ask, name, refusal):
    server.replies.append(refusal)
    with pytest.raises(ModelError, match="no balance left"):
        ask(load_model(name, base_url=server.url, api_key=KEY))


@pytest.mark.parametrize(
    "refusal",
    [
        error(400, "The number of tokens to keep from the initial prompt is greater than the context length"),
        error(400, "Your request exceeded model token limit: 262144"),
        error(400, "Prompt 超长", code="1261"),
        Raw({"code": 20015, "message": "length of prompt_tokens (68957) must be less than max_seq_len (65536)."}, 400),
        error(400, "This model's maximum prompt length is 131072"),
        error(400, "Please reduce the length of the messages or completion"),
        error(400, "The input (9 tokens) is longer than the model's context length (8 tokens)."),
        Raw(events(delta("model_context_window_exceeded"))),
    ],
)
def test_each_wording_of_an_overflow(server, ask, refusal):
    server.replies.append(refusal)
    with pytest.raises(ContextOverflow):
        ask(load_model("openai:m", base_url=server.url))


@pytest.mark.parametrize(
    "words", ["failed to parse JSON: x", "XML syntax error on line 1", "failed to parse XML", "EOF"]
)
def test_ollamas_parse_errors_earn_the_model_another_try(server, ask, words):
    server.replies += [Raw({"capabilities": ["completion", "tools"]}), Raw({"error": words}, 500)]
    assert ask(load_model("ollama:m", base_url=server.url)).text == "<tool_call>"


def chunks(*pieces):
    return Raw(events(*pieces) + "data: [DONE]\n\n")


def called(arguments):
    return delta(tool_calls=[{"index": 0, "id": "c1", "function": {"name": "look", "arguments": arguments}}])


def test_resent_arguments_parts_that_think_and_no_finish_reason(server):
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}
    server.replies += [
        chunks(*map(called, ['{"room": "at', '{"room": "attic"}'])),
        chunks(delta(content=[thought, {"text": "Up."}])),
    ]
    run = Agent("openai:m", [look], base_url=server.url, max_steps=1).run("Where?")
    assert (run.calls[0].result, run.answer, run.state.turn.reply.reasoning) == ("attic", "Up.", "Hm.")
    assert [message["role"] for message in server.bodies[-1]["messages"]] == ["user", "assistant", "tool"]


def test_fragments_of_reasoning_go_back_whole(server):
    pieces = [{"text": "ha"}, {"text": "ha"}, {"text": "", "signature": "s"}]
    details = (delta(reasoning_details=[{"type": "reasoning.text", "index": 0} | piece]) for piece in pieces)
    server.replies += [chunks(*details, called("{}")), Say("Done.")]
    Agent("openrouter:m", [look], base_url=server.url, api_key=KEY).run("Look.")
    whole = {"type": "reasoning.text", "index": 0, "text": "haha", "signature": "s"}
    assert json.dumps(server.bodies[-1]["messages"][1]["reasoning_details"]) == json.dumps([whole])


ADAPTIVE, WARM = {"thinking": {"type": "adaptive", "display": "summarized"}}, {"temperature": 0.5}


@pytest.mark.parametrize(
    ("name", "thinking", "fields"),
    [
        ("anthropic:claude-sonnet-5-6", None, ADAPTIVE),
        ("anthropic:claude-opus-9", False, {"output_config": {"effort": "low"}}),
        ("anthropic:claude-sonnet-5-5", False, {"thinking": {"type": "between_tools"}}),
        ("anthropic:claude-opus-5", False, {"thinking": {"type": "disabled"}}),
        ("anthropic:claude-opus-4-7", None, {}),
        ("anthropic:claude-sonnet-4-6", True, ADAPTIVE),
        ("anthropic:claude-haiku-4-5-20251001", True, {"thinking": {"type": "enabled", "budget_tokens": 4096}}),
        ("anthropic:claude-haiku-4-5", None, WARM),
        ("openai:gpt-4o", False, WARM),
        ("openai:o3", False, {"reasoning_effort": "low"}),
        ("openai:gpt-5.6-sol", None, {}),
        ("openai:gpt-oss-20b", False, {"chat_template_kwargs": {"enable_thinking": False}} | WARM),
        ("openai-responses:gpt-6-luna", False, {"reasoning": {"effort": "none"}} | WARM),
        ("openai-responses:gpt-6.3-astra", False, {"reasoning": {"effort": "low"}}),
        ("glm:glm-5.3", False, {"reasoning_effort": "low"} | WARM),
        ("gemini:gemini-4-neon", False, {"reasoning_effort": "low"} | WARM),
    ],
)
def test_a_model_is_sent_only_the_settings_that_it_takes(server, ask, name, thinking, fields):
    server.replies.append(error(400))
    with pytest.raises(ModelError):
        ask(load_model(name, base_url=server.url, api_key=KEY, thinking=thinking, temperature=0.5))
    settings = ("think", "reasoning", "temperature", "output_config", "chat_template")
    assert {key: value for key, value in server.bodies[0].items() if key.startswith(settings)} == fields
