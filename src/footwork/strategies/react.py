"""The ReAct strategy: Thought, Action and Observation lines, which any model or person can write."""

from collections.abc import Sequence

from footwork.core.events import Condensed, Event
from footwork.core.model import Abilities, Message, Request
from footwork.core.notation import signature
from footwork.core.state import State
from footwork.core.strategy import Asking
from footwork.core.text import as_json, clip, tokens
from footwork.core.tools import ToolSpec
from footwork.core.turn import Step, Turn
from footwork.reading import read
from footwork.strategies.decisions import decide
from footwork.strategies.history import Answer, Entry, History, observation, token_budget, wrapping_up

FORMAT = """\
To use a tool, write these lines and then stop:
Thought: what to do next, and why
Action: the tool's name
Action Input: its arguments, as a JSON object

The result comes back as an Observation. Never write one yourself.
When the task is done, or needs no tool, write:
Final Answer: your answer, in the user's language"""


class React:
    """Lists the tools in the system prompt, and parses each reply as text."""

    def __init__(self, abilities: Abilities) -> None:
        self._abilities = abilities
        self._history = History(_render, abilities)
        self._system: Message | None = None

    def think(self, state: State) -> Asking[list[Event]]:
        setup = state.setup
        system = self._system = self._system or Message("system", describe(setup.tools, setup.guidance))
        messages = self._history.messages(state, max(token_budget(state, self._abilities) - tokens(system.text), 64))
        if isinstance(messages, Condensed):
            return [messages]
        if state.turn.limit:
            messages = wrapping_up(messages)
        tools = () if state.turn.limit else setup.tools
        reply = yield Request("step", (system, *messages), standing=1, tools=tools, stop=("\nObservation:",))
        return decide(state, read(reply.text, setup.tools), cut_off=reply.cut_off)


def describe(tools: Sequence[ToolSpec], instructions: str) -> str:
    """The system prompt: the instructions, the tools and the format of a reply."""
    lines = []
    for spec in tools:
        lines.append(f"- {signature(spec)}: {' '.join(spec.description.split())}".removesuffix(": "))
        lines += [f"    {name}: {one['description']}" for name, one in spec.properties.items() if "description" in one]
    listing = "\n".join(["You can use these tools:", *lines]) if tools else "You have no tools."
    return "\n\n".join(filter(None, [instructions, listing, FORMAT]))


def _render(entry: Entry, budget: int) -> list[Message]:
    if isinstance(entry, Turn):
        return [Message("user", entry.task)]
    if isinstance(entry, Answer):
        return [Message("assistant", f"Final Answer: {clip(entry.text, budget)}")]
    said, seen = _exchange(entry, budget)
    return [Message("assistant", said), Message("user", "\n".join(f"Observation: {text}" for text in seen))]


def _exchange(step: Step, budget: int) -> tuple[str, list[str]]:
    """A step as what the model said and what it saw, in standard form. Text invented after a call is dropped."""
    if step.conclusion:
        return "Thought: I must check the condition.", [clip(step.conclusion.in_words, budget)]
    if not step.calls:
        return clip(step.reply.text if step.reply else "", budget) or "(nothing)", [f"Error: {step.hint}"]
    lines = [f"Thought: {step.thought}"] if step.thought else []
    lines += [f"Action: {call.name}\nAction Input: {as_json(call.arguments)}" for call in step.calls]
    return "\n".join(lines), [observation(call, budget) for call in step.calls]
