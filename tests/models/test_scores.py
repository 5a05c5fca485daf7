"""Options are weighed by the tokens that a server lists."""

import asyncio
import math

import pytest

from footwork.core.errors import ModelError
from footwork.core.model import Request, Usage
from footwork.models.http.failures import RequestRejected
from footwork.models.http.scores import Scorer
from footwork.models.openai.reply import listed_tokens


def chances(options, tree):
    async def next_tokens(request):
        return {token: math.log(chance) for token, chance in tree[request.prefill].items()}, Usage()

    reply = asyncio.run(Scorer(next_tokens).weigh(Request("test", (), weigh=options)))
    return reply and pytest.approx([math.exp(score) for score in reply.scores], abs=0.01)


def test_two_spellings_of_an_option_add_up_and_other_tokens_do_not_count():
    assert chances(("Call", "Answer"), {"": {"Call": 0.3, "C": 0.1, "Answer": 0.4, "The": 0.2}}) == [0.5, 0.5]


def test_an_option_that_begins_another_gets_all_that_does_not_go_on():
    tree = {"": {" sql": 1}, " sql": {"_save": 0.2, " {": 0.7, "\n": 0.1}}
    assert chances((" sql", " sql_save"), tree) == [0.8, 0.2]


def test_an_option_counts_in_any_case():
    assert chances((" yes", " no"), {"": {" No": 0.98, " yes": 0.001}}) == [0, 1]


def test_a_lone_space_is_followed_to_the_option_that_it_begins():
    assert chances((" 查询", " sql"), {"": {" ": 0.97, " sql": 0.001}, " ": {"查询": 1}}) == [1, 0]


@pytest.mark.parametrize(("failure", "times"), [(RequestRejected, 1), (ModelError, 2)])
def test_only_a_server_that_refuses_to_list_is_not_asked_again(failure, times):
    asked = []

    async def next_tokens(request):
        asked.append(request)
        raise failure("No.")

    scorer, request = Scorer(next_tokens), Request("test", (), weigh=("Call", "Answer"))
    assert [asyncio.run(scorer.weigh(request)) for _ in range(2)] == [None, None]
    assert len(asked) == times


def test_a_server_that_lists_nothing_gives_no_scores():
    assert chances(("Call", "Answer"), {"": {}}) is None


@pytest.mark.parametrize(
    ("listed", "tokens"),
    [
        ({"top_logprobs": [{" a": -1.5}]}, {" a": -1.5}),
        ({"content": [{"top_logprobs": [{"token": " b", "logprob": None}]}]}, {}),
        ({"content": [{}]}, {}),
        (None, {}),
    ],
)
def test_the_forms_that_servers_send(listed, tokens):
    assert listed_tokens({"choices": [{"text": " a", "logprobs": listed}]}) == tokens
