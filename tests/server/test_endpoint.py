import json
import time
from concurrent.futures import ThreadPoolExecutor

import httpx2
import openai
import pydantic
import pytest
from support import act, eventually, final, script

from footwork.server.openai.endpoint import POLL_SECONDS


def function(name, description="", **properties):
    properties = {key: {"type": kind} for key, kind in properties.items()}
    parameters = {"type": "object", "properties": properties, "required": list(properties)}
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}


TOOLS = [
    function("get_weather", "Get the current weather in a city.", city="string"),
    function("pdf", "Save text to a PDF file.", text="string"),
]


def user(text):
    return {"role": "user", "content": text}


def client_of(server, **options):
    options = {"api_key": server.token, "max_retries": 0} | options
    return openai.OpenAI(base_url=f"{server.url}/v1", http_client=httpx2.Client(trust_env=False), **options)


def ask(server, messages, **options):
    with client_of(server) as client:
        return client.chat.completions.create(messages=messages, **{"model": "footwork", "tools": TOOLS} | options)


def retried(server, messages, **options):
    return ask(server, messages, extra_headers={"x-stainless-retry-count": "1"}, **options)


def answered(messages, completion, *results):
    message = completion.choices[0].message
    pairs = zip(message.tool_calls, results, strict=True)
    return [*messages, message, *({"role": "tool", "tool_call_id": call.id, "content": text} for call, text in pairs)]


def calls(completion):
    made = completion.choices[0].message.tool_calls or []
    return [(call.function.name, json.loads(call.function.arguments)) for call in made]


def text(completion):
    return completion.choices[0].message.content


def runs(server):
    return [server.get(f"/runs/{line['id']}") for line in server.get("/runs")["runs"]]


def prompted(server):
    return eventually(lambda: next((run for run in runs(server) if run["prompt"]), None))


def test_one_run_serves_a_tool_loop_across_restarts_and_repeats(serve, footwork, tmp_path):
    server = serve(act("get_weather", city="奥斯陆"), act("pdf", text="5°"), final("Saved."), final("Welcome."))
    opening = [{"role": "system", "content": "Be brief."}, user([{"type": "text", "text": "Save the weather."}])]
    first = ask(server, opening)
    assert (calls(first), first.choices[0].finish_reason) == ([("get_weather", {"city": "奥斯陆"})], "tool_calls")
    assert server.get("/runs", status="waiting")["runs"][0]["for_client"]
    server.restart()
    second = ask(server, middle := answered(opening, first, "5°"))
    last = ask(server, whole := answered(middle, second, "Saved to script.json.pdf."))
    assert (text(last), last.choices[0].finish_reason) == ("Saved.", "stop")
    assert [retried(server, messages) for messages in (opening, middle, whole)] == [first, second, last]

    (run,) = runs(server)
    assert second.choices[0].message.tool_calls[0].id == f"{run['id']}-2-1"
    assert (run["instructions"], run["files"], list(tmp_path.glob("*.pdf"))) == ("Be brief.", [], [])
    assert "Save the weather." in footwork("show", run["id"]).stdout
    assert footwork("replay", run["id"]).returncode == 0
    assert server.http.post(f"/api/runs/{run['id']}/forks", json={"at": 1}).status_code == 400

    assert text(ask(server, [*whole, last.choices[0].message, user("Thanks.")])) == "Welcome."
    assert runs(server)[0]["earlier"][0]["id"] == run["id"]


def test_other_results_or_an_unknown_history_start_a_run_from_there(serve):
    server = serve(act("get_weather", city="Oslo"), act("pdf", text="x"), final())
    first = ask(server, opening := [user("Go.")])
    ask(server, answered(opening, first, "5°"))
    failure = answered(opening, first, "No such city.\n\nFix the errors and try again.")
    second = ask(server, failure)
    assert calls(ask(server, answered(failure, second, "ok"))) == [("pdf", {"text": "x"})]
    assert retried(server, failure) == second
    results = [run["steps"][0]["calls"][0] for run in runs(server)]
    assert [(one["status"], one["result"]) for one in results] == [("failed", "Error: No such city."), ("ok", "5°")]

    foreign = {"id": "call_1", "type": "function", "function": {"name": "get_weather", "arguments": '{"city":"Lima"}'}}
    history = [user("Hi."), {"role": "assistant", "content": "Hello."}, user("Lima?")]
    history += [
        {"role": "assistant", "tool_calls": [foreign]},
        {"role": "tool", "tool_call_id": "call_1", "content": "9°"},
    ]
    assert calls(ask(server, answered(history, ask(server, history), "5°"))) == [("pdf", {"text": "x"})]
    new, _, _ = runs(server)
    said = [message["text"] for message in server.get(f"/runs/{new['id']}/passes/1")["messages"]]
    assert (said[1:4], said[-1]) == (["Hi.", final("Hello."), "Lima?"], "Observation: 9°")


def test_a_stream_adds_up_to_the_same_reply_and_only_read_only_calls_go_together(serve):
    both = [
        f"{act(name, **{key: 'a'})}\n{act(name, **{key: 'b'})}"
        for name, key in [("get_weather", "city"), ("pdf", "text")]
    ]
    server = serve(*both, final("好"), flags=["--read-only", "get_weather"])
    messages, sizes = [user("Go.")], []
    with client_of(server) as client:
        while True:
            options = {"model": "footwork", "tools": TOOLS, "stream_options": {"include_usage": True}}
            with client.chat.completions.stream(messages=messages, **options) as stream:
                streamed = stream.get_final_completion()
            whole = retried(server, messages)
            assert (calls(streamed), text(streamed), streamed.usage) == (calls(whole), text(whole), whole.usage)
            if not calls(whole):
                break
            sizes.append(len(calls(whole)))
            messages = answered(messages, whole, *["ok"] * sizes[-1])
    assert (sizes, text(streamed)) == ([2, 1, 1], "好")
    assert len(calls(ask(server, [user("Go.")], parallel_tool_calls=False))) == 1


def test_a_person_plays_the_model(serve):
    server, opening = serve(), [user("Weather?")]
    with ThreadPoolExecutor() as pool:
        with pytest.raises(openai.APITimeoutError):
            ask(server, opening, model="human", timeout=0.3)
        run = prompted(server)
        server.restart()
        server.act(run, "replies", call={"name": "get_weather", "arguments": {"city": "Oslo"}})
        first = retried(server, opening, model="human")
        assert calls(first) == [("get_weather", {"city": "Oslo"})]

        asking = pool.submit(ask, server, answered(opening, first, "5°"), model="human")
        assert prompted(server)["prompt"]["messages"][-1]["text"] == "Observation: 5°"
        server.act(run, "replies", answer=(own_react := "Thought: hm\nAction: pdf\nAction Input: x"))
        assert text(asking.result()) == own_react

        asking = pool.submit(ask, server, opening, model="human")  # The agent is run once more.
        assert server.act(prompted(server), "cancel")["id"] != run["id"]
        with pytest.raises(openai.ConflictError, match="cancelled"):
            asking.result()


def test_a_frameworks_schemas_and_errors_read_like_footworks_own(serve):
    day = {"type": "string", "description": "Which."}
    properties = {
        "day": {"anyOf": [{"$ref": "#/$defs/Day"}], "default": None},
        "odd": {"type": [], "description": None},
    }
    schema = {"type": "object", "properties": properties, "$defs": {"Day": day}}
    described = {"name": "plan", "description": "<summary>Plan.</summary><returns>x</returns>", "parameters": schema}
    server, tools = serve(act("plan", day="Monday", odd=1), final()), [{"type": "function", "function": described}]
    first = ask(server, opening := [user("Go.")], tools=tools)
    ask(server, answered(opening, first, '{"error":"Fully booked."}'), tools=tools)
    (run,) = runs(server)
    (tool,), (call,) = run["tools"], run["steps"][0]["calls"]
    assert (tool["description"], tool["parameters"]["properties"]) == ("Plan.", {"day": day, "odd": {}})
    assert (call["status"], call["result"]) == ("failed", "Error: Fully booked.")


def test_typed_answers(serve):
    class Weather(pydantic.BaseModel):
        degrees: int

    server = serve(final("It is five degrees."), '{"degrees": 5}')
    with client_of(server) as client:
        parsed = client.chat.completions.parse(model="footwork", messages=[user("?")], response_format=Weather)
    assert parsed.choices[0].message.parsed == Weather(degrees=5)
    tools = [*TOOLS, function("final_result", degrees="integer")]
    for choice in ("required", {"type": "function", "function": {"name": "final_result"}}):
        assert calls(ask(server, [user("?")], tools=tools, tool_choice=choice)) == [("final_result", {"degrees": 5})]


def test_an_answer_that_misses_its_type_is_an_error_and_is_tried_again(serve):
    server = serve(final("It is five degrees."), "no", "no", "no", '{"degrees": 5}')
    with pytest.raises(openai.InternalServerError, match="did not fit its type"):
        ask(server, [user("?")], response_format={"type": "json_object"})
    assert text(ask(server, [user("?")], response_format={"type": "json_object"})) == '{"degrees": 5}'


def test_a_client_of_another_api_or_base_url_is_told_what_to_change(serve):
    server = serve()
    with client_of(server) as client:
        with pytest.raises(openai.NotFoundError, match=r"no /v1/embeddings\..* use Chat Completions"):
            client.embeddings.create(model="footwork", input="Hi.")
        with pytest.raises(openai.NotFoundError, match="ends in /v1"):
            client.with_options(base_url=server.url).chat.completions.create(model="footwork", messages=[user("Hi.")])


def test_no_model_is_ever_loaded_by_its_name(serve, tmp_path):
    server = serve(final("Served."))
    for name in ("gpt-4o", script(tmp_path, final("Other."), name="other.json"), "local:model.gguf"):
        assert text(ask(server, [user("Hi.")], model=name)) == "Served."


def test_errors_are_the_clients_own(serve):
    server = serve(flags=["--max-runs", 1])
    with client_of(server) as client, client_of(server, api_key="wrong") as stranger:
        assert {"footwork", "human"} < {model.id for model in client.models.list()}
        assert client.models.retrieve("human").id == "human"
        with pytest.raises(openai.AuthenticationError, match="token is wrong"):
            stranger.models.list()

    def with_schema(**schema):
        return {"tools": [{"type": "function", "function": {"name": "f", "parameters": schema}}]}

    doubling = {f"d{n}": {"anyOf": [{"$ref": f"#/$defs/d{n + 1}"}] * 2} for n in range(18)} | {"d18": {}}
    unanswered = {"role": "assistant", "tool_calls": [{"id": "c1", "function": {"name": "f", "arguments": "{}"}}]}
    mistakes = [
        ({"messages": []}, "messages"),
        ({"messages": [user(" ")]}, "empty"),
        ({"messages": [user([{"type": "image_url", "image_url": {"url": "data:,"}}])]}, "picture 1 is empty"),
        ({"messages": [user([{"type": "image_url", "image_url": {"url": "data:,A"}}])]}, "not in base64"),
        ({"messages": [user([{"type": "input_audio"}])]}, "only text"),
        ({"messages": [user("a"), {"role": "assistant", "content": "b"}]}, "nothing to reply to"),
        ({"messages": [user("a"), {"role": "tool", "tool_call_id": "c1", "content": "b"}]}, "has to follow"),
        ({"messages": [user("a"), unanswered]}, "c1"),
        ({"n": 2}, "n: "),
        ({"tools": TOOLS * 2}, "name of its own"),
        ({"tool_choice": {"type": "function", "function": {"name": "gone"}}}, "not in tools"),
        (with_schema(properties=5), "properties cannot be 5"),
        (with_schema(properties={"a": {"$ref": "other.json"}}), "is not in it"),
        (with_schema(**{"$ref": "#/$defs/d0", "$defs": doubling}), "5,000 parts"),
    ]
    for mistake, message in mistakes:
        with pytest.raises(openai.BadRequestError, match=message):
            ask(server, **{"messages": [user("Hi.")]} | mistake)
    with pytest.raises(openai.APIStatusError, match="413"):
        ask(server, [user("a" * 35_000_000)])
    assert runs(server) == []

    with pytest.raises(openai.InternalServerError, match="script ran out"):
        ask(server, [user("Hi.")])
    with client_of(server) as client:
        with pytest.raises(openai.APIError, match="script ran out"):
            list(client.chat.completions.create(model="footwork", messages=[user("Hi.")], stream=True))
        with client.chat.completions.create(model="human", messages=[user("Hi.")], stream=True):
            prompted(server)
            with pytest.raises(openai.RateLimitError):
                ask(server, [user("Me too.")], model="human")


def test_a_call_goes_out_to_the_client_only_as_a_person_has_allowed_it(serve):
    server = serve(act("pdf", text="Draft"), final("Saved."), flags=["--approve", "effects"])
    with ThreadPoolExecutor() as pool:
        asking = pool.submit(ask, server, [user("Save it.")])
        run = eventually(lambda: next((run for run in runs(server) if run["pending"]), None))
        assert (run["pending"][0]["why"], asking.done()) == ("approval", False)
        decision = {"call_id": run["pending"][0]["id"], "action": "edit", "arguments": {"text": "Final"}}
        server.post(f"/runs/{run['id']}/decisions", **decision)
        reply = asking.result()
    assert calls(reply) == [("pdf", {"text": "Final"})]
    assert text(ask(server, answered([user("Save it.")], reply, "Done."))) == "Saved."


def test_the_plan_of_a_small_model_survives_between_requests(serve):
    plan = ("order", "English", "Save Oslo's weather.", "get_weather", "pdf")
    looking, saving = ("Call", "get_weather", '{"city": "Oslo"}'), ("I have it.", "Call", "pdf", '{"text": "<result>"}')
    flags = ["--read-only", "get_weather", "--strategy", "steps"]
    server = serve(*plan, *looking, *saving, "Answer", "Saved.", flags=flags)
    messages, made = [user("Get the weather in Oslo, then save it to a PDF file.")], []
    while calls(reply := ask(server, messages)):
        made += calls(reply)
        messages = answered(messages, reply, "Saved." if made[-1][0] == "pdf" else "Oslo: 5°C and raining.")
    assert [name for name, _ in made] == ["get_weather", "pdf"]
    assert "5°C" in made[1][1]["text"]
    (run,) = runs(server)
    assert (run["plan"], run["outcome"]) == (["Save Oslo's weather."], "completed")


def test_a_client_that_has_had_its_reply_gets_a_new_one(serve):
    server = serve(act("get_weather", city="Oslo"), final())
    first, again = (ask(server, [user("Go.")]) for _ in range(2))
    middle = answered([user("Go.")], first, "5°")
    replies = [first, again, ask(server, middle), ask(server, middle)]
    assert len({reply.id for reply in replies}) == 4 and text(replies[2]) == text(replies[3]) == "done"
    assert len(runs(server)) == 3


def test_a_client_that_left_without_its_reply_gets_it(serve):
    server = serve(act("pdf", text="Draft"), flags=["--approve", "effects"])
    with pytest.raises(openai.APITimeoutError):
        ask(server, [user("Save it.")], timeout=1)
    time.sleep(4 * POLL_SECONDS)  # Until the server notices that the client has gone, another counts as its twin.
    run = eventually(lambda: next((run for run in runs(server) if run["pending"]), None))
    server.act(run, "decisions", call_id=run["pending"][0]["id"], action="allow")
    assert calls(ask(server, [user("Save it.")])) == [("pdf", {"text": "Draft"})] and len(runs(server)) == 1


def test_only_a_frameworks_words_make_a_result_a_failure(serve):
    server = serve(act("get_weather", city="Oslo"), final())
    first = ask(server, opening := [user("Go.")])
    for result in ("Error rate: 2%", '{"error": "none", "rain": 3}'):
        ask(server, answered(opening, first, result))
        call = runs(server)[0]["steps"][0]["calls"][0]
        assert (call["status"], call["result"]) == ("ok", result)


def test_an_answer_keeps_to_stop_and_the_token_limit(serve):
    server = serve(final("一二三 END four"))
    for limits, kept, reason in [
        ({"stop": ["four", " END"]}, "一二三", "stop"),
        ({"max_completion_tokens": 2}, "一二", "length"),
        ({"max_tokens": 50, "stop": ""}, "一二三 END four", "stop"),
    ]:
        reply = ask(server, [user("Count.")], **limits)
        assert (text(reply), reply.choices[0].finish_reason) == (kept, reason)
