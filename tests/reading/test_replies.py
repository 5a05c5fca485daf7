"""Replies as models and people write them. The readings in replies.jsonl are model-labelled."""

import json
from pathlib import Path

import pytest
from reading.support import TOOLS, outcome

from footwork.reading import read

CASES = [json.loads(line) for line in Path(__file__).with_name("replies.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_reply_is_read_rightly(case):
    assert outcome(read(case["reply"], TOOLS)) == case["expect"]
