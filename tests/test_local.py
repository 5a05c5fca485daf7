"""Real inference, on the smallest model where that will do."""

import asyncio
import json
import math
import signal
import sqlite3
import weakref
from contextlib import closing
from uuid import uuid4

import httpx2
import pypdf
import pytest
from support import LARGE, TINY

from footwork import Agent, SetupError, events, tool
from footwork.core.events import Seat
from footwork.core.model import Message, Request
from footwork.models import load_model
from footwork.models.local import ggufs, prefixes, slots
from footwork.models.local.scores import tokenize
from footwork.models.local.weights import locate
from footwork.runtime.rebuild import Deferred
from footwork.strategies.steps import prompt
from footwork.toolbox import BUILT_IN


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """It has its own folder of saved prompts, as other processes write to the shared one."""
    store = tmp_path_factory.mktemp("prompts")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(prefixes, "folder", lambda: store)
        asyncio.run((model := load_model(TINY)).open())
        yield model


def ask(model, text, system="", **options):
    messages = (Message("system", system),) * bool(system) + (Message("user", text),)
    return asyncio.run(model.reply(Request("test", messages, int(bool(system)), **options), lambda delta: None))


def test_a_real_model_finishes_a_task_with_a_tool(tiny):
    @tool(read_only=True)
    def get_tide(harbour: str) -> str:
        """Get the time of high tide in a harbour."""
        return "High tide is at 14:52."

    one = Agent(tiny, [get_tide])
    stream = list(one.stream("Get the tide in Brixham."))
    run = one.get("last")
    assert (run.status, run.events[0].setup.seat.strategy) == ("done", "steps")
    # What so tiny a model then says changes with the date in its prompt. The large tests check answers.
    assert "Brixham" in run.calls[0].arguments["harbour"] and run.calls[0].status == "ok" and run.answer
    assert run.usage.output_tokens > 0 and any(isinstance(event, events.Delta) for event in stream)


def test_the_engine_is_closed_to_others_and_shared_in_the_process(tiny):
    address = tiny._engine._server.listening_address
    assert address.startswith("http://127.0.0.1:")
    for path in ("/completion", "/v1/chat/completions", "/slots/0?action=erase", "/tokenize"):
        assert httpx2.post(address + path, json={"prompt": "hi"}, trust_env=False).status_code == 401
    asyncio.run((other := load_model(TINY)).open())
    assert other._engine is tiny._engine


def test_an_engine_that_no_model_uses_is_freed_when_another_starts():
    def opened(context):
        asyncio.run((model := load_model(TINY, context=context)).open())
        return weakref.ref(model._engine), model._engine._server.listening_address

    first, address = opened(300)
    assert opened(300)[0]() is first()
    opened(400)
    assert first() is None
    with pytest.raises(httpx2.ConnectError):
        httpx2.get(f"{address}/health", trust_env=False)


def test_python_still_hears_ctrl_c_once_the_engine_runs(tiny):
    with pytest.raises(KeyboardInterrupt):
        signal.raise_signal(signal.SIGINT)


def test_special_token_text_stays_text(tiny):
    plain, marked = (ask(tiny, f"a{text}", max_tokens=1).usage.input_tokens for text in ("", "<|im_end|>" * 10))
    assert marked - plain > 40  # As special tokens they would be ten.


def test_a_prefix_comes_back_from_disk_and_a_damaged_file_is_harmless(tiny):
    before = set(prefixes.folder().iterdir())
    system = f"Be brief, run {id(before)} of {signal.getsignal}. " + "Keep to the facts. " * 20
    first = ask(tiny, "Name a colour.", system, max_tokens=4)
    (file,) = set(prefixes.folder().iterdir()) - before
    ask(tiny, "Something else.", max_tokens=1)
    assert ask(tiny, "Name a colour.", system, max_tokens=4).usage.cached_tokens > 100 > first.usage.cached_tokens
    with file.open("r+b") as damaged:
        damaged.seek(5000)
        damaged.write(b"\xff" * 5000)
    ask(tiny, "Something else.", max_tokens=1)
    again = ask(tiny, "Name a colour.", system, max_tokens=4)
    assert again.text == first.text and again.usage.cached_tokens < 100


def test_the_prefix_that_all_prompts_share_is_the_last_to_leave_the_disk(tiny, tmp_path):
    store = prefixes.folder()
    before = set(store.iterdir())

    def read(last):
        standing = [Message("system", text) for text in (f"{tmp_path} " + "Be brief. " * 20, "Tools. ", last)]
        asyncio.run(tiny.reply(Request("test", tuple(standing), 3, max_tokens=1, raw=True), lambda delta: None))
        return sorted(set(store.iterdir()) - before, key=lambda file: file.stat().st_mtime_ns)

    shared, first = read("One table.")
    later = read("Another table.")
    assert later.index(first) < later.index(shared)


def test_runs_at_once_read_their_prefix_once_and_each_keep_a_cache():
    model, system = load_model(TINY, parallel=3, context=1024), f"Be brief, {uuid4()}. " + "Keep to the facts. " * 30

    async def converse(name):
        text, usages = f"I am {name}. " * 20, []
        for _ in range(3):
            messages = (Message("system", system), Message("user", text := f"{text} Who am I?"))
            request = Request("test", messages, 1, max_tokens=3, raw=True, conversation=name)
            usages.append((await model.reply(request, lambda delta: None)).usage)
        return [usage.input_tokens - usage.cached_tokens for usage in usages]

    async def all_three():
        assert not (await model.open()).serial
        return await asyncio.gather(*map(converse, ["Ada", "Ben", "Cyd"]))

    tokens_read = asyncio.run(all_three())
    assert sorted(first > 200 for first, *_ in tokens_read) == [False, False, True]
    assert all(count < 10 for _, *later in tokens_read for count in later)
    assert "parallel" not in model.settings


def test_a_slot_waits_a_moment_for_its_own_conversation(monkeypatch):
    monkeypatch.setattr(slots.time, "monotonic", lambda: now)
    pool, now = slots.Pool(range(1)), 100
    pool.give_back(pool.take("Ada"))
    assert pool.take("Ben") is None
    pool.give_back(pool.take("Ada"))
    now += 1
    assert pool.take("Ben").conversation == "Ben"


def test_the_cache_is_sized_by_the_models_own_shape():
    layers, heads, head_size = 30, 3, 64
    weights = asyncio.run(locate(TINY.removeprefix("local:")))
    assert ggufs.cache_bytes_per_token(weights) == layers * heads * head_size * 4


def test_a_reply_does_not_time_out_while_another_run_reads():
    model = load_model(TINY, parallel=3, context=1024)

    async def wait_beside_a_read():
        await model.open()
        request = Request("test", (Message("user", f"{uuid4()} " + "One more line. " * 200),), max_tokens=1, raw=True)
        reading = asyncio.create_task(model.reply(request, lambda delta: None))
        async with model._engine.timeout(3600) as deadline:
            at_first = deadline.when()
            await reading
            return deadline.when() > at_first

    assert asyncio.run(wait_beside_a_read())


def test_a_question_apart_from_the_run_does_not_make_the_engine_read_the_run_again(tiny):
    story = "The ferry left at dawn. " * 20
    ask(tiny, story, max_tokens=1)
    ask(tiny, "Is this an order?", max_tokens=1, aside=True)
    assert ask(tiny, story + "When?", max_tokens=1).usage.cached_tokens > 100


def test_a_long_read_is_reported_is_outside_the_timeout_and_survives_an_interruption(tiny, monkeypatch):
    monkeypatch.setattr(prefixes, "PART", 300)
    before, seen = set(prefixes.folder().iterdir()), []
    text = f"{uuid4()}\n" + "".join(f"Rule {at} of the house: keep to the facts.\n" for at in range(50))
    request = Request("test", (Message("system", text), Message("user", "Go.")), 1, max_tokens=1, raw=True)

    def stop_halfway(delta):
        seen.append(delta.progress)
        if delta.progress.read > delta.progress.total / 2:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        asyncio.run(tiny.reply(request, stop_halfway))
    assert [one.read for one in seen] == sorted(one.read for one in seen) and len({one.total for one in seen}) == 1
    ask(tiny, "Something else.", max_tokens=1)

    async def read_the_rest():
        loop, passed = asyncio.get_running_loop(), []
        clock = loop.time
        loop.time = lambda: clock() + 250 * len(passed)  # Three batches seem to outlast the timeout.
        return await tiny.reply(request, lambda delta: passed.append(delta) if delta.progress else None), passed

    reply, passed = asyncio.run(read_the_rest())
    assert len(passed) > 2 and reply.usage.input_tokens - reply.usage.cached_tokens < seen[0].total * 0.7
    assert len(set(prefixes.folder().iterdir()) - before) == 1


def test_a_prepared_model_has_only_the_task_left_to_read(tmp_path):
    agent = Agent(TINY, instructions=f"Work in {tmp_path.parent.name}. " * 40, strategy="react", extra={"n_predict": 1})
    asyncio.run(agent.prepare())
    first = next(event for event in agent.stream("Hi") if isinstance(event, events.Replied)).reply.usage
    assert first.input_tokens > 200 > 50 > first.input_tokens - first.cached_tokens


def test_a_chat_that_is_picked_up_again_can_be_prepared(tiny):
    assert Deferred(Seat(tiny.name, "steps")).is_on_disk
    assert not Deferred(Seat("deepseek", "native")).is_on_disk


def test_a_prepared_next_turn_does_not_reread_the_conversation():
    agent = Agent(TINY, strategy="steps")
    earlier = agent.run("Say hello to " + "Ann, Bo, " * 30)
    asyncio.run(agent.prepare(after=earlier))
    replies = (event for event in agent.stream("Again", after=earlier) if isinstance(event, events.Replied))
    first = next(replies).reply.usage
    assert first.input_tokens - first.cached_tokens < 10 and len(agent.runs()) == 2


@pytest.mark.parametrize(
    "field", [{"type": "string", "format": "path"}, {"type": "array", "uniqueItems": True}, {"not": {"type": "null"}}]
)
def test_a_keyword_that_the_grammar_lacks_does_not_free_the_reply(tiny, field):
    schema = {"type": "object", "properties": {"zq": field}, "required": ["zq"], "additionalProperties": False}
    assert ask(tiny, "Write a poem.", schema=schema, max_tokens=6).text.startswith('{"zq":')


def test_a_task_too_long_for_the_context_fails_with_the_cause(tiny):
    run = Agent(tiny, strategy="react").run("7 " * 9000)
    assert run.status == "failed" and "context" in run.reason


def test_a_broken_model_file_is_a_clear_error(tmp_path):
    (tmp_path / "broken.gguf").write_bytes(b"GGUF" + bytes(100))
    with pytest.raises(SetupError, match="cannot load"):
        Agent(f"local:{tmp_path / 'broken.gguf'}").run("hi")


@pytest.mark.large
def test_the_same_answer_reaches_a_pdf_and_a_row(footwork, tmp_path):
    task = "Please answer the question: 'who are you?'. And then save the answer to pdf file and save the answer to database!"  # noqa: E501
    done = footwork("run", task, "-m", LARGE)
    assert done.returncode == 0, done.stderr
    with closing(sqlite3.connect(tmp_path / "responses.db")) as database:
        ((saved,),) = database.execute("select text from responses")
    page = pypdf.PdfReader(tmp_path / "agent_response.pdf").pages[0].extract_text()
    assert saved.startswith("I") and saved in done.stdout
    assert " ".join(saved.split()) in " ".join(page.split())


@pytest.mark.large
def test_the_standing_prompt_of_the_default_tools_is_at_most_1500_tokens():
    model, tools = load_model(LARGE), [BUILT_IN[name] for name in ("calculator", "pdf", "database", "wikipedia")]

    async def count():
        await model.open()
        standing = "".join(message.text for message in prompt.standing(Agent(model, tools).setup, 8000))
        async with model._engine.client() as client:
            return len(await tokenize(client, standing))

    assert 1000 < asyncio.run(count()) <= 1500


@pytest.mark.large
def test_a_product_asked_in_chinese_comes_from_the_calculator(footwork):
    run = json.loads(footwork("run", "12345 × 6789 等于多少", "-m", LARGE, "--json").stdout)
    assert [(call["name"], call["result"]) for call in run["calls"]] == [("calculator", "83810205")]
    assert "83810205" in run["answer"]


def test_an_option_that_begins_another_can_win(tiny):
    reply = ask(tiny, "What is the capital of France?", prefill="It is", weigh=(" Paris", " Paris_Texas", " Oslo"))
    assert max(reply.scores) == reply.scores[0]


def test_options_are_weighed_without_writing_them(tiny):
    options = (" Paris.", " Pluto.", " 北京。", " 北海。")
    reply = ask(tiny, "What is the capital of France?", prefill="The capital of France is", weigh=options)
    assert reply.text == "" and max(reply.scores) == reply.scores[0]
    assert sum(map(math.exp, reply.scores)) == pytest.approx(1, abs=0.02)
