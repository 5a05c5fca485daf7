"""The endpoint's Responses API, its streams, and its clients that wait for a person."""

import base64
import io
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import openai
import PIL.Image
import pytest
from openai.types.responses import ResponseStreamEvent
from PIL import ImageDraw
from pydantic import TypeAdapter
from standins.deepseek import DeepSeek, Say, delta, events
from support import act, eventually, final

WEATHER = {"name": "get_weather", "parameters": {"type": "object", "properties": {"city": {"type": "string"}}}}
MAIL = {"name": "send_mail", "parameters": {"type": "object", "properties": {"to": {"type": "string"}}}}
CHAT_TOOLS = [{"type": "function", "function": one} for one in (WEATHER, MAIL)]
HELLO = [{"role": "user", "content": "Hello"}]


def client_of(server, **options):
    return openai.OpenAI(base_url=f"{server.url}/v1", api_key=server.token, **{"max_retries": 0} | options)


def waiting(server, count=1):
    def all_there():
        runs = [server.get(f"/runs/{line['id']}") for line in server.get("/runs", status="waiting")["runs"]]
        return len(runs) == count and runs

    return eventually(all_there)


def test_every_event_of_a_response_fits_the_official_types(serve):
    server = serve(act("get_weather", city="Oslo"), final("3 度"))
    body = {"model": "any", "input": HELLO, "tools": [{"type": "function", "strict": False, **WEATHER}], "stream": True}

    def response():
        lines = server.http.post("/v1/responses", json=body).text.splitlines()
        sent = [TypeAdapter(ResponseStreamEvent).validate_json(line[5:]) for line in lines if line.startswith("data:")]
        assert [event.sequence_number for event in sent] == list(range(len(sent)))
        return sent[-1].response

    [call] = response().output
    body["input"] = [*HELLO, call.to_dict(), {"type": "function_call_output", "call_id": call.call_id, "output": "3"}]
    assert (call.arguments, response().output_text) == ('{"city": "Oslo"}', "3 度")
    assert len(server.get("/runs")["runs"]) == 1


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ({"previous_response_id": "resp_1"}, "whole conversation"),
        ({"input": [{"type": "item_reference", "id": "msg_resp_gone-1"}]}, "store=false"),
        ({"tools": [{"type": "web_search"}]}, "Only function tools"),
        ({"input": [{"type": "function_call"}]}, "call_id"),
        ({"input": [{"role": "user", "content": [{"type": "input_image"}]}]}, "data: URL"),
    ],
)
def test_what_is_not_served_is_named(serve, change, told):
    refused = serve(final()).http.post("/v1/responses", json={"model": "any", "input": "Hi"} | change)
    assert refused.status_code == 400 and told in refused.text


def test_a_required_call_is_made_even_if_the_model_first_answers(serve):
    server = serve(final("It is cold in Oslo."), '{"name": "get_weather", "arguments": {"city": "Oslo"}}')
    with client_of(server) as client:
        reply = client.chat.completions.create(model="any", messages=HELLO, tools=CHAT_TOOLS, tool_choice="required")
    assert reply.choices[0].message.tool_calls[0].function.name == "get_weather"


def test_a_picture_in_a_message_is_an_attachment(serve):
    drawn = PIL.Image.new("RGB", (400, 100), "white")
    ImageDraw.Draw(drawn).text((20, 20), "Total 1264", "black", font_size=48)
    drawn.save(file := io.BytesIO(), "PNG")
    server, url = serve(final()), f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
    for given, status in ((url, 200), ("https://example.com/a.png", 400), (url[:60], 400)):
        content = [{"type": "input_text", "text": "Total?"}, {"type": "input_image", "image_url": given}]
        body = {"model": "any", "input": [{"role": "user", "content": content}]}
        assert server.http.post("/v1/responses", json=body).status_code == status
    assert "1264" in server.http.get("/api/runs").json()["runs"][0]["task"]


def test_an_answer_does_not_become_an_effect_that_would_need_a_person(serve):
    server = serve(final("It is cold."), '{"name": "pay", "arguments": {}}', flags=["--approve", "effects"])
    tools = [*CHAT_TOOLS, {"type": "function", "function": {"name": "pay"}}]
    with client_of(server) as client:
        reply = client.chat.completions.create(model="any", messages=HELLO, tools=tools, tool_choice="required")
    assert (reply.choices[0].message.content, reply.choices[0].message.tool_calls) == ("It is cold.", None)


def test_text_is_sent_while_it_is_written_but_markup_is_not(serve, monkeypatch):
    heard = threading.Event()

    def slowly(handler, say, body):
        handler._write(events(delta(content=say.text)))
        assert heard.wait(30)
        handler._write(events(delta("stop", content="</tool_call>" if "<" in say.text else " night.")), "")

    monkeypatch.setattr("standins.deepseek._Handler._say", slowly)
    with closing(DeepSeek(strict=False)) as api:
        leak = 'I shall look that up for you. <tool_call>{"name": "get_weather", "arguments": {}}'
        api.replies += [Say("Owls do all their hunting at"), Say(leak), Say("Owls do all their hunting at")]
        server = serve(model="openai:any", flags=["--base-url", api.url])

        def pieces(task, **more):
            heard.clear()
            with client_of(server) as client:
                asked = {"model": "any", "messages": [{"role": "user", "content": task}], "tools": CHAT_TOOLS}
                for chunk in client.chat.completions.create(**asked, **more, stream=True):
                    if text := chunk.choices[0].delta.content:
                        heard.set()
                        yield text

        assert list(pieces("When?")) == ["Owls do all their hunting at", " night."]
        assert list(pieces("Weather?")) == ["I shall look that up for you."]
        assert "".join(pieces("When?", stop=" at night")) == "Owls do all their hunting"


def test_two_identical_requests_to_a_person_are_two_runs(serve):
    server = serve(model="human")
    with client_of(server) as client, ThreadPoolExecutor() as pool:
        asked = [pool.submit(client.chat.completions.create, model="human", messages=HELLO) for _ in range(2)]
        for run, answer in zip(waiting(server, 2), "ab", strict=True):
            assert not run["client_gone"]
            server.act(run, "replies", answer=answer)
        assert {one.result().choices[0].message.content for one in asked} == {"a", "b"}


def test_the_reply_to_a_client_that_has_gone_is_only_for_its_retry(serve):
    server = serve(model="human")
    with client_of(server, timeout=1) as client, pytest.raises(openai.APITimeoutError):
        client.chat.completions.create(model="human", messages=HELLO)
    [run] = waiting(server)
    eventually(lambda: server.get(f"/runs/{run['id']}")["client_gone"])
    server.act(run, "replies", answer="Too late.")
    body = {"model": "human", "messages": HELLO}
    assert (
        "Too late."
        in server.http.post("/v1/chat/completions", json=body, headers={"x-stainless-retry-count": "1"}).text
    )
    with ThreadPoolExecutor() as pool:
        other = pool.submit(server.http.post, "/v1/chat/completions", json=body)
        server.act(waiting(server)[0], "replies", answer="In time.")
        assert "In time." in other.result().text


def test_a_person_sees_all_that_the_client_asks(serve):
    server = serve(model="human")
    call = {"id": "c1", "type": "function", "function": {"name": "get_weather", "arguments": "{}"}}
    earlier = [{"role": "assistant", "content": "Let me look.", "tool_calls": [call]}]
    earlier += [{"role": "tool", "tool_call_id": "c1", "content": "3"}]
    form = {"type": "json_schema", "json_schema": {"schema": {"type": "object", "properties": {"degrees": {}}}}}
    body = {"model": "human", "messages": HELLO + earlier, "tools": CHAT_TOOLS, "tool_choice": "required"}
    with ThreadPoolExecutor() as pool:
        pool.submit(server.http.post, "/v1/chat/completions", json=body | {"response_format": form})
        [run] = waiting(server)
        server.post(f"/runs/{run['id']}/cancel")
    shown = json.dumps(run["prompt"]["messages"])
    assert all(text in shown for text in ("Let me look.", "a call of get_weather or send_mail", "degrees"))


def test_earlier_items_can_be_referred_to(serve):
    server = serve(act("get_weather", city="Oslo"), final("3 度"), final("Welcome."))

    def respond(*items):
        body = {"model": "any", "input": items, "tools": [{"type": "function", **WEATHER}]}
        [item] = server.http.post("/v1/responses", json=body).json()["output"]
        return item

    call = respond(*HELLO)
    said = [*HELLO, {"id": call["id"]}, {"type": "function_call_output", "call_id": call["call_id"], "output": "3"}]
    said += [{"type": "item_reference", "id": respond(*said)["id"]}, {"role": "user", "content": "Thanks."}]
    assert respond(*said)["content"][0]["text"] == "Welcome."
    assert server.get(f"/runs/{server.get('/runs')['runs'][0]['id']}")["earlier"]
