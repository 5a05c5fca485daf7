"""Anthropic's Messages and OpenAI's Responses. Our requests and the stand-in's events must fit the official SDKs."""

import json
from collections.abc import Iterator

import anthropic.types
import openai.types.responses
import pytest
from anthropic.types.message_create_params import MessageCreateParamsStreaming
from openai.types.responses.response_create_params import ResponseCreateParamsStreaming
from pydantic import ConfigDict, TypeAdapter
from standins.deepseek import KEY, Raw, error

from footwork import Agent, Tool, tool
from footwork.models import Usage
from footwork.models.http.tools import wire_name

TIDE = tool(lambda: "High at noon.", name="潮汐", read_only=True)


def fits(kind, body):
    """The SDKs' lists are checked only as they are read, and a key that they do not know would be dropped."""

    def read(value):
        if isinstance(value, dict):
            return {key: read(part) for key, part in value.items()}
        return list(map(read, value)) if isinstance(value, list | Iterator) else value

    adapter = TypeAdapter(list[kind], config=ConfigDict(arbitrary_types_allowed=True))
    return read(adapter.validate_python([body])) == [body]


def stream(kind, events):
    for event in events:
        TypeAdapter(kind).validate_python(event)
    return Raw("".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events))


def message(*blocks, ending="end_turn"):
    usage = {"input_tokens": 10, "cache_read_input_tokens": 90, "output_tokens": 1}
    opening = {"id": "m", "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage}
    events = [{"type": "message_start", "message": opening}]
    for index, (block, *deltas) in enumerate(blocks):
        events.append({"type": "content_block_start", "index": index, "content_block": block})
        events += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
        events.append({"type": "content_block_stop", "index": index})
    events += [{"type": "message_delta", "delta": {"stop_reason": ending}, "usage": {"output_tokens": 7}}]
    return stream(anthropic.types.RawMessageStreamEvent, [*events, {"type": "message_stop"}])


THINKING = (
    {"type": "thinking", "thinking": "", "signature": ""},
    {"type": "thinking_delta", "thinking": "Look it up."},
    {"type": "signature_delta", "signature": "c2ln"},
)
USE = (
    {"type": "tool_use", "id": "toolu_1", "name": wire_name("潮汐"), "input": {}},
    *({"type": "input_json_delta", "partial_json": piece} for piece in ("", "{", "}")),
)
NOON = ({"type": "text", "text": ""}, {"type": "text_delta", "text": "At "}, {"type": "text_delta", "text": "noon."})


def claude(server, **options):
    return Agent("anthropic:m", [TIDE], base_url=server.url, api_key=KEY, **options)


def test_anthropic_gets_its_thinking_back_with_each_result(server):
    server.replies += [error(529, "Overloaded"), message(THINKING, USE, ending="tool_use"), message(NOON)]
    run = claude(server, instructions="Be brief.", thinking=True).run("When is high tide?")
    assert (run.answer, run.calls[0].name, run.usage) == ("At noon.", "潮汐", Usage(200, 14, 180))
    last = server.seen[-1]
    assert (last.path, last.headers["x-api-key"], last.headers["Authorization"]) == ("/v1/messages", KEY, None)
    assert last.body["messages"][1]["content"][0] == {
        "type": "thinking",
        "thinking": "Look it up.",
        "signature": "c2ln",
    }
    assert last.body["messages"][2]["content"][0]["tool_use_id"] == "toolu_1"
    assert all(fits(MessageCreateParamsStreaming, body) for body in server.bodies)


def test_anthropic_at_the_step_limit_gets_no_calls_without_tools(server):
    server.replies += [message(USE, ending="tool_use"), message(NOON)]
    assert claude(server, max_steps=1).run("When?").answer == "At noon."
    assert "tool_" not in json.dumps(server.bodies[-1]) and fits(MessageCreateParamsStreaming, server.bodies[-1])


def test_an_anthropic_call_that_was_cut_off_does_not_run(server):
    server.replies += [message(USE, ending="max_tokens"), message(NOON)]
    assert claude(server).run("When?").calls[0].status == "failed"


def response(*output, status="completed", **more):
    usage = {"input_tokens": 100, "output_tokens": 7, "total_tokens": 107}
    usage |= {
        "input_tokens_details": {"cached_tokens": 90, "cache_write_tokens": 0},
        "output_tokens_details": {"reasoning_tokens": 5},
    }
    whole = {"id": "r", "object": "response", "created_at": 0, "model": "m", "output": output, "usage": usage}
    whole |= {"parallel_tool_calls": True, "tool_choice": "auto", "tools": [], **more}
    event = {"type": f"response.{status}", "sequence_number": 0, "response": whole}
    return stream(openai.types.responses.ResponseStreamEvent, [event])


REASONING = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "c2VjcmV0"}
CALL = {"type": "function_call", "call_id": "call_1", "name": wire_name("潮汐"), "arguments": "{}"}
ANSWER = {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed"}
ANSWER |= {"content": [{"type": "output_text", "text": "At noon.", "annotations": []}]}


def test_a_model_that_asks_for_the_responses_api_gets_it_from_then_on(server):
    refusal = "Function tools are not supported in /v1/chat/completions. Please use /v1/responses instead."
    server.replies += [error(400, refusal), response(REASONING, CALL), response(ANSWER)]
    run = Agent("openai:m", [TIDE], base_url=server.url, instructions="Be brief.", thinking=True).run("When?")
    assert (run.answer, run.usage) == ("At noon.", Usage(200, 14, 180, 10))
    assert [seen.path for seen in server.seen] == ["/chat/completions", "/responses", "/responses"]
    assert server.bodies[-1]["input"][2:4] == [REASONING, CALL]
    assert all(fits(ResponseCreateParamsStreaming, body) for body in server.bodies[1:])


@pytest.mark.parametrize(
    ("ending", "status"),
    [
        ({"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}, "limit"),
        ({"status": "incomplete", "incomplete_details": {"reason": "content_filter"}}, "failed"),
        ({"status": "failed", "error": {"code": "invalid_prompt", "message": "No."}}, "failed"),
    ],
)
def test_a_response_that_is_not_whole_is_no_answer(server, ending, status):
    server.replies += [response(ANSWER, **ending)]
    assert Agent("openai-responses:m", base_url=server.url).run("When?").status == status


def kinds(message):
    return [block["type"] for block in message["content"]]


def test_thinking_that_a_changed_prompt_has_voided_is_left_out_from_then_on(server):
    stale = error(400, "Invalid `signature` in `thinking` block. The block is bound to a different conversation.")
    server.replies += [message(THINKING, NOON), stale, message(THINKING, USE, ending="tool_use"), message(NOON)]
    agent = claude(server)
    run = agent.run("And tomorrow?", after=agent.run("When?"), instructions="Be brief.")
    refused, _, last = ([kinds(one) for one in body["messages"][1::2]] for body in server.bodies[1:])
    assert (run.answer, refused, last) == ("At noon.", [["thinking", "text"]], [["text"], ["thinking", "tool_use"]])


def test_blocks_go_back_in_their_order(server):
    second = ({**USE[0], "id": "toolu_2"},)
    server.replies += [message(THINKING, NOON, USE, THINKING, NOON, second, ending="tool_use"), message(NOON)]
    claude(server).run("When?")
    assert kinds(server.bodies[1]["messages"][1]) == ["thinking", "text", "tool_use"] * 2


def test_a_paused_turn_goes_on_with_the_providers_tool_beside_ours(server):
    search = {"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search", "input": {}}
    query = {"type": "input_json_delta", "partial_json": '{"query": "tide"}'}
    server.replies += [message((search, query), ending="pause_turn"), message(NOON)]
    run = claude(server, extra={"tools": [{"type": "web_search_20250305", "name": "web_search"}]}).run("When?")
    last = server.bodies[1]
    assert (run.answer, run.usage.output_tokens, len(last["tools"])) == ("At noon.", 14, 2)
    assert last["messages"][-1] == {"role": "assistant", "content": [search | {"input": {"query": "tide"}}]}


def test_parameter_names_are_translated_at_any_depth(server):
    place = {"type": "object", "properties": {"filter[name]": {"type": "string"}}}
    schema = {"type": "object", "properties": {"城市": place}, "required": ["城市"]}
    find = Tool.from_json({"name": "find", "parameters": schema}, lambda **given: given)
    written = {wire_name("城市", "field"): {wire_name("filter[name]"): "北京"}}
    use = {"type": "tool_use", "id": "toolu_1", "name": "find", "input": written}
    server.replies += [message((use,), ending="tool_use"), message(NOON)]
    run = Agent("anthropic:m", [find], base_url=server.url).run("Where?")
    sent = server.bodies[1]["tools"][0]["input_schema"]
    assert json.loads(run.calls[0].result) == {"城市": {"filter[name]": "北京"}}
    assert sent["required"] == list(sent["properties"]) == list(written) and "城市" in str(sent)
    assert server.bodies[1]["messages"][1]["content"] == [use] and find.spec.parameters == schema


def test_a_reused_call_id_is_sent_once(server):
    call = {"id": "call.0", "function": {"name": "潮汐", "arguments": "{}"}}
    step = [{"role": "assistant", "tool_calls": [call]}, {"role": "tool", "tool_call_id": "call.0", "content": "Low."}]
    history = [{"role": "user", "content": "When?"}, {"role": "assistant", "content": "Code K77."}, *step, *step]
    server.replies.append(message(NOON))
    claude(server).run("Well?", history=history)
    blocks = [block for one in server.bodies[0]["messages"] for block in one["content"]]
    uses, results = ([block[key] for block in blocks if key in block] for key in ("id", "tool_use_id"))
    assert uses == results and len(set(uses)) == 2 and {"type": "text", "text": "Code K77."} in blocks


def test_claude_is_asked_for_its_context(server):
    server.pages, server.replies = {"/v1/models/m": {"max_input_tokens": 1_000_000}}, [message(NOON)]
    assert claude(server).run("When?").state.seat.abilities.context == 1_000_000


def test_commentary_is_no_answer(server):
    aside = ANSWER | {"phase": "commentary", "content": [{"type": "output_text", "text": "Hm.", "annotations": []}]}
    server.replies += [response(REASONING, aside), response(aside, ANSWER | {"phase": "final_answer"})]
    assert Agent("openai-responses:m", base_url=server.url).run("When?").answer == "At noon."
    assert server.bodies[1]["input"][1:] == [REASONING, aside]
    server.replies += [response(aside)] * 11
    assert Agent("openai-responses:m", base_url=server.url).run("When?").status == "failed"
