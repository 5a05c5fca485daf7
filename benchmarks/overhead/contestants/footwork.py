"""Footwork with the library's defaults: a journal in memory, and a tool that counts as having effects."""

from collections.abc import Callable

from benchmarks.overhead.task import MODEL, PROMPT, STEPS, stamp
from footwork import Agent


def prepare(url: str) -> Callable[[], object]:
    agent = Agent(f"openai:{MODEL}", tools=[stamp], strategy="native", base_url=url, max_steps=STEPS)
    return lambda: agent.run(PROMPT).answer
