"""OpenAI's Agents SDK, on chat completions and without tracing."""

from collections.abc import Callable

from agents import Agent, OpenAIChatCompletionsModel, Runner, function_tool, set_tracing_disabled
from openai import AsyncOpenAI

from benchmarks.overhead.task import MODEL, PROMPT, STEPS, stamp


def prepare(url: str) -> Callable[[], object]:
    set_tracing_disabled(True)
    model = OpenAIChatCompletionsModel(MODEL, AsyncOpenAI(base_url=url))
    agent = Agent("stamper", model=model, tools=[function_tool(stamp)])
    return lambda: Runner.run_sync(agent, PROMPT, max_turns=STEPS).final_output
