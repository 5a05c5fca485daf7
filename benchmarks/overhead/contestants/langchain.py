"""LangChain's `create_agent`, with no checkpointer and no middleware."""

from collections.abc import Callable

from langchain.agents import create_agent
from langchain_openai import ChatOpenAI

from benchmarks.overhead.task import MODEL, PROMPT, STEPS, stamp


def prepare(url: str) -> Callable[[], object]:
    agent = create_agent(ChatOpenAI(model=MODEL, base_url=url), tools=[stamp])
    # The graph counts the model and the tool as a step each.
    return lambda: agent.invoke({"messages": [("user", PROMPT)]}, {"recursion_limit": 2 * STEPS})["messages"][-1].text
