"""The `native` strategy on a model that has no function calling."""

from support import prompt

from footwork import Agent, tool
from footwork.models import Scripted


class Recording(Scripted):
    def __init__(self, *replies):
        super().__init__(replies)
        self.requests = []

    async def reply(self, request, emit):
        self.requests.append(request)
        return await super().reply(request, emit)


@tool(read_only=True)
def lookup(query: str) -> str:
    """Look a thing up."""
    return f"all about {query}"


def call(query):
    return f'<tool_call>{{"name": "lookup", "arguments": {{"query": "{query}"}}}}</tool_call>'


def test_tools_calls_and_results_are_all_text():
    model = Recording(both := f"{call('owls')}\n{call('bats')}", "Both fly.")
    run = Agent(model, [lookup], strategy="native", instructions="Be brief.").run("Compare them")
    assert (run.answer, [one.result for one in run.calls]) == ("Both fly.", ["all about owls", "all about bats"])
    last = model.requests[-1]
    system, _, said, results = last.messages
    assert system.text.startswith("Be brief.") and "Look a thing up." in system.text and "<tool_call>" in system.text
    assert (said.role, said.text, said.calls) == ("assistant", both, ())
    assert results.role == "user" and results.text.count("<tool_response>") == 2
    assert not last.native and [spec.name for spec in last.tools] == ["lookup"] and last.standing == 1


def test_at_the_limit_the_sides_still_take_turns():
    model = Recording(call("owls"), "Owls hunt.")
    assert Agent(model, [lookup], strategy="native", max_steps=1).run("Owls?").answer == "Owls hunt."
    last = model.requests[-1]
    assert [message.role for message in last.messages] == ["system", "user", "assistant", "user"]
    assert "No more tools" in prompt(last) and not last.tools
