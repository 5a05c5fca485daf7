"""What holds for every reply. The examples are generated from fixed seeds."""

import json
import random
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reading.support import TOOLS, outcome

from footwork.reading import Problem, Proposal, read, read_call, read_value

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=25)
LINES = Path(__file__).with_name("replies.jsonl").read_text("utf-8").splitlines()
REPLIES = [re.findall(r"<[^<>]*>|\w+|.", json.loads(line)["reply"], re.S) for line in LINES]
AWKWARD = [*"\"'{}[](),:\\\n`“”， a", "</think>", "<think>", "</tool_call>", "<tool_call>", "Answer:", "```", "Action:"]
TEXTS = st.lists(st.sampled_from(AWKWARD), max_size=10).map("".join)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | TEXTS | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=8,
)


def test_spliced_replies_never_raise():
    chance = random.Random(1)
    pieces = [piece for reply in REPLIES for piece in reply] + AWKWARD * 20 + ["\ud800", "\0"]
    for _ in range(5000):
        reply = list(chance.choice(REPLIES))
        for _ in range(chance.randint(1, 4)):
            at = chance.randint(0, len(reply))
            reply[at : at + chance.choice([0, 1, 3, 99])] = chance.choices(pieces, k=chance.randint(0, 3))
        text = "".join(reply)
        assert outcome(read(text, TOOLS))
        assert isinstance(read_call("get_weather", text.rpartition("Input:")[2], TOOLS), Proposal | Problem)


@settings(seeded, max_examples=300)
@given(VALUES)
def test_json_and_python_literals_keep_their_value(value):
    assert read_value(json.dumps(value)) == read_value(repr(value)) == value


@pytest.mark.parametrize(
    "form",
    [
        "Action: save_pdf\nAction Input: ARGUMENTS",
        "Action: save_pdf\nAction Input:\n```json\nARGUMENTS",
        '{"name": "save_pdf", "arguments": ARGUMENTS}',
        '[{"name": "get_time", "arguments": {}}, {"name": "save_pdf", "arguments": ARGUMENTS}]',
        'Saving.\n[{"name": "get_time", "arguments": {}},\n{"name": "save_pdf", "arguments": ARGUMENTS}]',
        '[\n{"name": "get_time", "arguments": {}},\n{"name": "save_pdf", "arguments": ARGUMENTS}\n]',
        '<tool_call>{"name": "save_pdf", "arguments": ARGUMENTS}',
        "[TOOL_CALLS]save_pdf[ARGS]ARGUMENTS",
        "<function=save_pdf>ARGUMENTS",
    ],
)
@seeded
@given(text=TEXTS)
def test_only_the_whole_of_a_json_call_is_a_call(form, text):
    arguments = {"text": text, "filename": "a.pdf"}
    reply = form.replace("ARGUMENTS", json.dumps(arguments, ensure_ascii=False))
    assert read(reply, TOOLS).calls[-1].arguments == arguments
    assert [reply[:end] for end in range(len(reply)) if read(reply[:end], TOOLS).calls] == []


@seeded
@given(TEXTS)
def test_cut_off_native_arguments_are_incomplete(text):
    arguments = json.dumps({"query": text})
    assert {read_call("wikipedia", arguments[:end], TOOLS).kind for end in range(1, len(arguments))} == {"incomplete"}
