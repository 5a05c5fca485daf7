"""Options are weighed by the tokens that a server lists."""

import asyncio
import math

import pytest

from footwork.core.model import Request, Usage
from footwork.models.http.scores import weigh
from footwork.models.openai.reply import listed_tokens


def chances(options, tree):
    async def next_tokens(request):
        return {token: math.log(chance) for token, chance in tree[request.prefill].items()}, Usage()

    reply = asyncio.run(weigh(Request("test", (), weigh=options), next_tokens))
    return reply and pytest.approx([math.exp(score) for score in reply.scores], abs=0.01)


def test_two_spellings_of_an_option_add_up_and_other_tokens_do_not_count():
    assert chances(("Call", "Answer"), {"": {"Call": 0.3, "C": 0.1, "Answer": 0.4, "The": 0.2}}) == [0.5, 0.5]


def test_an_option_that_begins_another_gets_all_that_does_not_go_on():
    tree = {"": {" sql": 1}, " sql": {"_save": 0.2, " {": 0.7, "\n": 0.1}}
    assert chances((" sql", " sql_save"), tree) == [0.8, 0.2]


def test_a_server_that_lists_nothing_gives_no_scores():
    assert chances(("Call", "Answer"), {"": {}}) is None


@pytest.mark.parametrize(("listed", "tokens"), [({"top_logprobs": [{" a": -1.5}]}, {" a": -1.5}), (None, {})])
def test_the_form_of_vllm(listed, tokens):
    assert listed_tokens({"choices": [{"text": " a", "logprobs": listed}]}) == tokens
