"""The ways that compatible servers bend the Chat Completions protocol."""

import json

import pytest
from standins.deepseek import Raw, Say, delta, events

from footwork import Agent
from footwork.core.model import Message, NativeCall, Request, Usage
from footwork.models import load_model
from footwork.models.openai.request import chat_body
from footwork.models.profiles import profile_of

A, B = '{"x": 1}', '{"x": 2}'


def piece(name=None, arguments=None, **fields):
    return {"function": {"name": name, "arguments": arguments}, **fields}


@pytest.fixture
def read(server, ask):
    def read(body, **options):
        server.replies.append(Raw(body))
        return ask(load_model("openai:x", base_url=server.url), **options)

    return read


FRAGMENTS = {
    "interleaved": [
        piece("get", index=0, id="a"),
        piece("put", index=1, id="b"),
        piece(None, A, index=0),
        piece(None, B, index=1),
    ],
    "no index": [piece("get", A[:3], id="a"), piece(None, A[3:]), piece("put", B, id="b")],
    "from index 1": [piece("get", index=1, id="a"), piece(None, A, index=1), piece("put", B, index=2, id="b")],
    "empty id and name": [piece("get", index=0, id="a"), piece("", A, index=0, id=""), piece("put", B, index=1)],
    "repeated name": [piece("get", A[:3], index=0), piece("get", A[3:], index=0), piece("put", B, index=1)],
    "split name": [piece("g", index=0, id="a"), piece("et", A, index=0), piece("put", B, index=1, id="b")],
    "objects": [piece("get", {"x": 1}, index=0), piece("put", {}, index=1), piece(None, B, index=1)],
    "opening braces": [piece("get", "{}", index=0), piece(None, A, index=0), piece("put", B, index=1)],
    "all at index 0": [piece("get", A, index=0, id="a"), piece("put", index=0, id="b"), piece(None, B, index=0)],
    "one id for all": [piece("get", A, index=0, id="a"), piece("put", B, index=1, id="a")],
    "new id on each piece": [piece("get", index=0, id="a"), piece(None, A, index=0, id="c"), piece("put", B, id="b")],
    "neither id nor index": [piece("get", A), piece("put", B)],
}


@pytest.mark.parametrize("pieces", FRAGMENTS.values(), ids=FRAGMENTS)
def test_fragments_become_calls(read, pieces):
    reply = read(events(*(delta(tool_calls=[one]) for one in pieces), delta("stop", tool_calls=[])))
    assert [(call.name, call.arguments) for call in reply.calls] == [("get", A), ("put", B)]
    assert not reply.calls[1].id or reply.calls[0].id != reply.calls[1].id


def test_one_tool_twice_with_nothing_to_tell_the_calls_apart(read):
    reply = read(events(delta("stop", tool_calls=[piece("get", A), piece("get", B)])))
    assert [call.arguments for call in reply.calls] == [A, B]


def test_usage_comes_after_the_finish(read):
    usage = {"prompt_tokens": 9, "completion_tokens": 4, "prompt_tokens_details": {"cached_tokens": 8}}
    assert read(events(delta("stop", content="Hi"), {"choices": [], "usage": usage})).usage == Usage(9, 4, 8)


def test_a_server_that_does_not_stream(read):
    whole = {"choices": [{"message": {"content": "Hi", "tool_calls": [piece("get", A)]}, "finish_reason": "stop"}]}
    reply = read("\n\n" + json.dumps(whole, indent=2))
    assert (reply.text, reply.calls[0].arguments) == ("Hi", A)


def test_odd_text_comes_out_well_formed(read):
    raw = 'data:{"choices": [{"delta": {"content": "a\u2028b"}}]}\r\n\r\n'
    reply = read(raw + events(delta(content="\ud83e"), delta("stop", content="\udd89\ud800", reasoning="\ud800")))
    assert (reply.text, reply.reasoning) == ("a\u2028b🦉\ufffd", "\ufffd")
    assert json.dumps(reply.extra, ensure_ascii=False).encode()


def test_a_stop_string_holds_even_if_the_server_ignores_it(read):
    reply = read(events(delta("length", content="Action: a\nObservation: made up")), stop=("\nObservation:",))
    assert (reply.text, reply.cut_off) == ("Action: a", False)


def test_unknown_fields_go_back_unchanged_and_missing_ids_are_invented(server):
    def get(x: int) -> int:
        return x

    signature = {"google": {"thought_signature": "c2ln"}}
    first = events(
        delta(reasoning="Hm", reasoning_details=[{"n": 1}], channel="final"),
        delta(reasoning="m.", reasoning_details=[{"n": 2}], channel="final", tool_calls=[piece("get", A)]),
        delta("stop", tool_calls=[{"extra_content": signature}]),
    )
    server.replies += [Raw(first), Say("One.")]
    assert Agent("openai:x", [get], base_url=server.url + "/v1/chat/completions/").run("Go").answer == "One."
    _, said, result = server.bodies[1]["messages"]
    (call,) = said.pop("tool_calls")
    details = {"reasoning": "Hmm.", "reasoning_details": [{"n": 1}, {"n": 2}], "channel": "final"}
    assert said == {"role": "assistant", "content": "", **details}
    assert call["extra_content"] == signature and call["id"] == result["tool_call_id"] != ""
    assert server.seen[1].path == "/v1/chat/completions" and "Authorization" not in server.seen[1].headers


def test_the_address_picks_the_quirks():
    def body(url):
        said = Message("assistant", "", (NativeCall("a", "get", A),))
        return chat_body(
            Request("", (said,), stop=("x",), max_tokens=5), profile_of("openai", "m", url), "", {"thinking": False}
        )

    openai = body("https://api.openai.com/v1")
    assert openai["max_completion_tokens"] == 5 and not {"max_tokens", "stop"} & openai.keys()
    assert body("https://dashscope-intl.aliyuncs.com/compatible-mode/v1")["enable_thinking"] is False
    assert "skip_thought_signature_validator" in str(body("https://generativelanguage.googleapis.com/v1beta/openai"))
    assert body("http://localhost:8000/v1")["chat_template_kwargs"] == {"enable_thinking": False}
