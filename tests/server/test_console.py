"""What a person does in the console: start, watch, look inside, decide, take the seat."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import browsing
import openai
import postgres
import pytest
from browsing import TOOLS, box, choose, press, start, status, step
from playwright.sync_api import expect
from support import act, final

chromium, console, serve, postgres_url = browsing.chromium, browsing.console, browsing.serve, postgres.postgres_url


def test_a_task_streams_in_and_becomes_a_chat(serve, console):
    replies = ["Thought: First I wait.\n" + act("wait_for", name="go"), final("It came.")]
    server = serve(*replies, tools=TOOLS)
    page = console(server)
    press(page, "Start")
    expect(page.get_by_role("alert")).to_have_text("Type a task first.")
    start(page, "Wait for go.")
    expect(step(page, 1)).to_contain_text('First I wait.wait_for(name="go")Running')

    (server.folder / "go").touch()
    expect(step(page, 1).locator(".result")).to_have_text("go is there")
    expect(page.locator(".answer")).to_contain_text("It came.")
    expect(status(page)).to_have_text("Done")

    box(page, "Follow up").fill("And again?")
    press(page, "Send")
    expect(page.locator("h1")).to_have_text("And again?")
    expect(page.locator(".earlier")).to_contain_text("It came.")


@pytest.fixture
def halting_model():
    """A provider's URL, and an event. It stops in the middle of its reply until that is set, which no script can."""
    go_on = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            self.say("<i>Half")
            self.say(" of it")
            go_on.wait()
            self.say(", and the rest.", "stop", {"prompt_tokens": 1200, "completion_tokens": 7})

        def say(self, text, finish=None, usage=None):
            chunk = {"choices": [{"delta": {"content": text}, "finish_reason": finish}], "usage": usage}
            self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as provider:
        threading.Thread(target=provider.serve_forever).start()
        yield f"http://127.0.0.1:{provider.server_port}/v1", go_on
        go_on.set()
        provider.shutdown()


def test_a_reply_shows_while_it_is_written(serve, console, halting_model):
    url, go_on = halting_model
    page = console(serve(model="openai:slow", tools=TOOLS, flags=["--base-url", url]))
    start(page, "Say it slowly.")
    expect(step(page, 1).locator("pre")).to_have_text("<i>Half of it")
    page.reload()
    expect(step(page, 1).locator("pre")).to_have_text("<i>Half of it")
    clock = page.locator(".clock")
    expect(clock).not_to_have_text(clock.inner_text())
    go_on.set()
    expect(page.locator(".answer .markdown")).to_have_text("<i>Half of it, and the rest.")
    expect(step(page, 1).locator(".cost")).to_contain_text("1,200 tokens read, 7 written")
    expect(page.locator(".clock")).to_be_hidden()


def test_a_reply_is_cancelled_while_it_is_written(serve, console, halting_model):
    page = console(serve(model="openai:slow", tools=TOOLS, flags=["--base-url", halting_model[0]]))
    start(page, "Say it slowly.")
    expect(step(page, 1)).to_contain_text("Half")
    press(page, "Cancel run")
    expect(status(page)).to_have_text("Cancelled")
    expect(step(page, 1)).to_contain_text("This step was not made.")


def test_the_goal_and_a_miss_are_shown(serve, console):
    replies = ("order", "English", "Close the shop.", "nothing", "nothing", "a tool that I lack", "I cannot.")
    server = serve(*replies, tools=TOOLS, flags=["--strategy", "steps"])
    page = console(server, server.run("Shut up shop."))
    expect(page.locator(".plan li")).to_have_text(["Close the shop."])
    expect(status(page)).to_have_text("Not completed")
    expect(page.locator("nav .status")).to_have_text("Not completed")


def test_a_step_opens_to_its_exact_prompt_and_raw_reply(serve, console):
    raw = "Thought:   odd  spacing\n" + act("echo", text="hi")
    server = serve(raw, final(), tools=TOOLS)
    run = server.run()
    page = console(server, run)
    for number, reply in enumerate([raw, final()], 1):
        press(step(page, number), "Prompt and reply")
        prompt = step(page, number).get_by_role("group", name="Prompt", exact=True)
        expect(prompt).to_be_visible()
        sent = server.get(f"/runs/{run['id']}/passes/{number}")["messages"]
        assert prompt.locator("pre").all_text_contents() == [message["text"] for message in sent]
        assert step(page, number).get_by_role("group", name="Raw reply").text_content() == reply
    model, tool = (step(page, 1).locator(f".track .by-{who}").bounding_box() for who in ("model", "tool"))
    assert model["x"] <= tool["x"] <= step(page, 2).locator(".track .by-model").bounding_box()["x"]


@pytest.fixture
def failing_model():
    """A provider's URL, and the bodies that it got. It makes one native call, and refuses the next request."""
    bodies = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            bodies.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            call = {"id": "c1", "type": "function", "function": {"name": "echo", "arguments": '{"text": "hi"}'}}
            reply = {"choices": [{"message": {"tool_calls": [call]}, "finish_reason": "tool_calls"}]}
            is_first = len(bodies) == 1
            self.send_response(200 if is_first else 400)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(reply if is_first else {"error": {"message": "Not today."}}).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as provider:
        threading.Thread(target=provider.serve_forever).start()
        yield f"http://127.0.0.1:{provider.server_port}/v1", bodies
        provider.shutdown()


def test_the_inspector_shows_what_the_provider_got_even_when_it_failed(serve, console, failing_model):
    url, bodies = failing_model
    server = serve(model="openai:big", tools=TOOLS, flags=["--base-url", url, "--instructions", "Be brief."])
    page = console(server, server.run("Say hi."))
    expect(status(page)).to_have_text("Failed")
    for number, body in enumerate(bodies, 1):
        press(step(page, number), "Prompt and reply")
        definitions = step(page, number).get_by_role("group", name="Tool definitions")
        assert json.loads(definitions.text_content()) == body["tools"]
        shown = step(page, number).get_by_role("group", name="Prompt", exact=True).locator("pre")
        for text, message in zip(shown.all_text_contents(), body["messages"], strict=True):
            rest = {name: part for name, part in message.items() if name not in ("role", "content")}
            assert text.startswith(message["content"])
            assert json.loads(text.removeprefix(message["content"]) or "{}") == rest
    expect(step(page, 2).locator(".pass .problem")).to_contain_text("Not today.")


def test_runs_are_browsed_and_searched(serve, console):
    server = serve(final("ok"), tools=TOOLS)
    for task in ["Count the owls", "北京的天气", *(f"Chore {n}" for n in range(50))]:
        server.run(task)
    server.run("Mine to play", seat="human")
    page = console(server)
    titles = page.locator("nav .title")
    expect(page.get_by_role("region", name="Waiting for you")).to_contain_text("Mine to play")
    expect(titles).to_have_count(50)
    press(page, "Show more")
    expect(titles).to_have_count(53)

    page.get_by_label("Status").select_option("waiting")
    expect(titles).to_have_text(["Mine to play"])
    page.get_by_role("searchbox").fill("天气")
    expect(page.get_by_text("No run matches.")).to_be_visible()
    page.get_by_label("Status").select_option("")
    expect(titles).to_have_text(["北京的天气"])
    titles.click()
    expect(page.locator("h1")).to_have_text("北京的天气")
    page.goto(server.url + "/#/runs/nothing")
    expect(page.get_by_role("alert")).to_contain_text("There is no run 'nothing'")


def test_calls_are_approved_edited_and_denied(serve, console):
    long = 12345678901234567891  # A double would round it.
    calls = [act("refund", order=order, amount=long, note="late") for order in "ABC"]
    server = serve(*calls, final(), tools=TOOLS)
    page = console(server, server.run())
    card = page.locator(".card")
    expect(card).to_contain_text(f'refund(order="A", amount={long}, note="late")')
    page.get_by_role("button", name="Approve and run").dblclick(delay=150)  # It must approve only one.
    expect(step(page, 1)).to_contain_text(f"Refunded {long} on A, note late.")

    expect(card).to_contain_text('order="B"')
    choose(page, "Edit")
    box(page, "amount").fill("a few")
    press(page, "Run with these arguments")
    expect(card.get_by_role("alert")).to_have_text("amount must be a whole number.")
    expect(box(page, "amount")).to_be_focused()
    box(page, "amount").fill("５０")  # As a Chinese input method may write it.
    box(page, "note").fill("")
    press(page, "Run with these arguments")
    expect(step(page, 2)).to_contain_text("Refunded 50 on B, note .")

    expect(card).to_contain_text('order="C"')
    choose(page, "Deny")
    box(page, "Reason").fill("Too many.")
    box(page, "Reason").press("Control+Enter")
    expect(step(page, 3)).to_contain_text("the user denied this call. Reason: Too many.")
    expect(status(page)).to_have_text("Done")


def test_a_run_is_cancelled_and_resumed(serve, console):
    server = serve(act("refund", order="A", amount=1), final(), tools=TOOLS)
    page = console(server, server.run())
    press(page, "Cancel run")
    expect(status(page)).to_have_text("Cancelled")
    expect(page.locator(".card")).to_have_count(0)
    press(page, "Resume")
    press(page, "Approve and run")
    expect(status(page)).to_have_text("Done")


@pytest.mark.parametrize("serve", ["sqlite", "postgres"], indirect=True)
def test_a_restart_loses_nothing(serve, console):
    server = serve(act("wait_for", name="go"), act("refund", order="A", amount=5), final("All done."), tools=TOOLS)
    page = console(server)
    start(page, "Wait, then refund.")
    expect(step(page, 1)).to_contain_text("Running")
    server.restart()
    expect(page.get_by_role("heading", name="Did this call take effect?")).to_be_visible()
    choose(page, "Give its result")
    box(page, "Result").fill("It did.")

    server.stop()
    expect(page.get_by_role("status")).to_contain_text("Reconnecting")
    press(page, "Use this result")
    expect(page.locator(".card").get_by_role("alert")).to_contain_text("What you typed is kept")
    server.start()
    expect(page.get_by_role("status")).to_have_count(0)
    press(page, "Use this result")
    expect(step(page, 1).locator(".result")).to_have_text("It did.")

    # A decision made elsewhere arrives too, so the stream is back.
    run = server.settled(server.get("/runs")["runs"][0])
    server.act(run, "decisions", call_id=run["pending"][0]["id"], action="allow")
    expect(page.locator(".answer")).to_contain_text("All done.")


def test_a_person_forks_takes_the_seat_and_hands_back(serve, console):
    server = serve(act("echo", text="one"), act("echo", text="two"), final(), final("The model's end."), tools=TOOLS)
    original = server.run()
    page = console(server, original)
    press(step(page, 2), "Fork and take the seat")
    expect(page.get_by_role("heading", name="Step 2: you are the model")).to_be_visible()
    expect(page.locator(".card .messages")).to_contain_text("Observation: one")

    page.get_by_label("Tool", exact=True).select_option("book")
    expect(box(page, "nights")).to_have_accessible_description("How long the stay is.")
    press(page, "Send call")
    expect(page.locator(".card").get_by_role("alert")).to_have_text("Fill in room.")
    page.get_by_label("room").select_option("double")
    page.get_by_label("breakfast").select_option("true")
    box(page, "nights").fill("3")
    for name in ("Ann", "Nobody", "李雷"):
        press(page, "Add an item")
        page.keyboard.type(name)
    press(page, "Remove 2")
    box(page, "age").last.fill("9")
    press(page, "Send call")
    expect(step(page, 2).locator(".result")).to_have_text("double 3 [('Ann', None), ('李雷', 9)] True")

    expect(page.get_by_role("heading", name="Step 3: you are the model")).to_be_visible()
    choose(page, "Write ReAct text")
    box(page, "Reply").fill(act("ecko", text="three"))
    press(page, "Send reply")
    expect(page.locator(".card").get_by_role("alert")).to_contain_text("Did you mean echo?")
    box(page, "Reply").fill(act("echo", text="three"))
    press(page, "Send reply")
    expect(step(page, 3).locator(".result")).to_have_text("three")

    expect(page.get_by_role("heading", name="Step 4: you are the model")).to_be_visible()
    press(page, "Hand back to the model")
    expect(page.locator(".answer")).to_contain_text("The model's end.")
    page.get_by_role("link", name="Forked at step 2").click()
    expect(step(page, 2).locator(".result")).to_have_text("two")
    assert server.get(f"/runs/{original['id']}") == original


def test_a_written_file_is_downloaded(serve, console):
    server = serve(act("pdf", text="你好", filename="问候.pdf"), final(), flags=["-t", "pdf"])
    page = console(server, server.run())
    with page.expect_download() as download:
        page.get_by_role("link", name="Download 问候.pdf").click()
    assert download.value.path().read_bytes() == (server.folder / "问候.pdf").read_bytes()


@pytest.fixture
def pool():
    pool = ThreadPoolExecutor()
    yield pool
    pool.shutdown(wait=False)


def test_a_request_for_model_human_is_answered_here(serve, console, pool):
    server = serve(final())
    page = console(server)
    client = openai.OpenAI(base_url=f"{server.url}/v1", api_key=server.token, max_retries=0)
    parameters = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
    tools = [{"type": "function", "function": {"name": "weather", "parameters": parameters}}]
    messages = [{"role": "user", "content": "Is it cold in Oslo?"}]

    def ask():
        return client.chat.completions.create(model="human", messages=messages, tools=tools).choices[0].message

    reply = pool.submit(ask)
    inbox = page.get_by_role("region", name="Waiting for you")
    expect(page).to_have_title("(1) Footwork")
    inbox.get_by_role("link", name="Is it cold in Oslo?").click()
    box(page, "city").fill("Oslo")
    press(page, "Send call")
    (call,) = reply.result(60).tool_calls
    assert (call.function.name, call.function.arguments.replace(" ", "")) == ("weather", '{"city":"Oslo"}')
    expect(page.get_by_text("Waiting for the client to run the tool")).to_be_visible()
    expect(inbox).to_have_count(0)

    messages += [reply.result(), {"role": "tool", "tool_call_id": call.id, "content": "-3 °C"}]
    reply = pool.submit(ask)
    expect(step(page, 1).locator(".result")).to_have_text("-3 °C")
    choose(page, "Give the answer")
    box(page, "Answer").fill("Yes.")
    press(page, "Send answer")
    assert reply.result(60).content == "Yes."
