"""What a run costs, and the limit on that."""

import json
from dataclasses import replace

import genai_prices
import pytest
from support import act, final, script

from footwork import Agent, tool
from footwork._support.network import is_own
from footwork.core.model import Reply, Usage
from footwork.core.text import dollars
from footwork.models import Abilities, Scripted
from footwork.models.openai.reply import usage_of
from footwork.models.prices import priced
from footwork.runtime.replay import replay

LOOK = tool(lambda at: at, name="look", read_only=True)
URL = "https://api.openai.com/v1"


class Paid(Scripted):
    def __init__(self, replies, cost, name="paid"):
        super().__init__(replies)
        self.cost, self.name = cost, name

    async def open(self):
        return Abilities()

    async def reply(self, request, emit):
        return replace(await super().reply(request, emit), usage=Usage(10, 1), cost=self.cost)


def test_cached_tokens_are_cheaper_and_an_unknown_price_is_not_zero():
    fresh, cached = (priced(Reply(usage=Usage(10_000, 100, count)), "gpt-4o", URL).cost for count in (0, 8000))
    listed = genai_prices.calc_price(genai_prices.Usage(input_tokens=10_000, output_tokens=100), "gpt-4o")
    assert 0 < cached < fresh == float(listed.total_price)
    used = Reply(usage=Usage(10, 1))
    unknown = [(used, "mine", URL), (used, "gpt-4o", "https://proxy.example/v1"), (Reply(), "gpt-4o", URL)]
    assert [priced(*one).cost for one in unknown] == [None] * 3
    assert [dollars(one) for one in (None, 0, 0.00000001, 0.0125, 0.5, 0.9999999, 3)] == [
        *("price unknown", "$0.00", "$0.000001", "$0.0125", "$0.50", "$1.00", "$3.00")
    ]


@pytest.mark.parametrize(("price", "total"), [(0.25, 4.5), (None, None)])
def test_sub_agents_and_the_second_model_count(price, total):
    clerk = Agent(Paid([act("look", at="a"), final()], price), [LOOK]).as_tool("clerk", "Ask the clerk.")
    first = Scripted(["Action: nope", "Action: neither", final()])
    run = Agent(first, [clerk], escalate=Paid([act("clerk", task="Look.")], 4, "second")).run("Go.")
    assert (run.status, run.cost) == ("done", total)


@pytest.mark.parametrize(("price", "calls", "reason"), [(0.4, 3, "cost limit"), (None, 1, "not known")])
def test_max_cost_stops_a_run(price, calls, reason):
    run = Agent(Paid([act("look", at=str(at)) for at in range(9)], price), [LOOK], max_cost=1).run("Go.")
    assert (run.status, len(run.requests)) == ("limit", calls) and reason in run.reason
    assert replay(run.events) is None


def test_an_answer_that_crosses_the_limit_is_kept_and_replays():
    run = Agent(Paid([final()], 2), max_cost=1).run("Go.")
    assert (run.status, replay(run.events)) == ("done", None)


def test_sub_agents_that_are_called_together_share_the_limit():
    clerk = Agent(Paid([act("look", at=str(at)) for at in range(9)], 0.5), [LOOK]).as_tool("clerk", "Ask the clerk.")
    together = "\n".join(act("clerk", task=f"Look at {at}.") for at in range(4))
    run = Agent(Paid([together, final()], 0), [clerk], max_cost=1).run("Go.")
    assert (len(run.calls), run.cost) == (4, 1)


def test_thinking_that_only_the_total_has_is_charged():
    assert usage_of({"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 2110}) == Usage(100, 2010)


def test_only_a_server_of_the_users_own_is_free():
    own = ["127.0.0.1", "[::1]", "192.168.1.9", "gpu-box", "gpu.local", "host.docker.internal"]
    assert all(is_own(f"http://{host}:8000") for host in own) and not is_own("https://gpus.example.com/v1")


@pytest.fixture
def _half_a_dollar_a_reply(tmp_path):
    (tmp_path / "paid.py").write_text(
        "from footwork import Model\nfrom footwork.models import Reply\n"
        "class Paid(Model):\n"
        "    name = 'paid:one'\n"
        "    async def reply(self, request, emit): return Reply('Final Answer: ok', cost=0.5)\n"
        "def make(name, **settings): return Paid()\n"
    )
    (tmp_path / "paid-1.dist-info").mkdir()
    (tmp_path / "paid-1.dist-info/METADATA").write_text("Name: paid\nVersion: 1\n")
    (tmp_path / "paid-1.dist-info/entry_points.txt").write_text("[footwork.models]\npaid = paid:make\n")


@pytest.mark.usefixtures("_half_a_dollar_a_reply")
def test_max_cost_stops_a_batch_which_goes_on_once_it_is_raised(footwork, tmp_path):
    (tmp_path / "tasks.csv").write_text("prompt\n" + "\n".join("abcdefghij"))
    for limit, done in ((1.5, 3), (50, 10)):
        told = json.loads(footwork("batch", "tasks.csv", "-m", "paid:one", "--max-cost", limit, "--json").stdout)
        assert (told["statuses"]["done"], told["cost"]) == (done, done / 2)


@pytest.mark.usefixtures("_half_a_dollar_a_reply")
def test_max_cost_is_for_a_whole_evaluation(footwork, tmp_path):
    (tmp_path / "tasks.jsonl").write_text("".join(f'{{"prompt": "{one}", "answer": "ok"}}\n' for one in "abc"))
    command = ("eval", "tasks.jsonl", "-m", "paid:one", "--json", "--max-cost")
    assert footwork(*command, 1).returncode == 2 and len(footwork("runs").stdout.splitlines()) == 2
    assert json.loads(footwork(*command, 5).stdout)["results"][0]["passed"] == 3


def test_a_daily_job_with_an_id_is_not_done_twice(footwork, tmp_path):
    model = script(tmp_path, act("database", text="Report"), final("Sent."))
    runs = [json.loads(footwork("run", "Report.", "--id", "day-1", "-m", model, "--json").stdout) for _ in range(2)]
    assert runs[0] == runs[1] and (runs[0]["answer"], runs[0]["cost"]) == ("Sent.", 0)
    assert len(footwork("runs").stdout.splitlines()) == 1
