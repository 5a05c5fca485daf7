"""smolagents' ToolCallingAgent, with its console output off."""

from collections.abc import Callable

from smolagents import LogLevel, OpenAIModel, ToolCallingAgent, tool

from benchmarks.overhead.task import MODEL, PROMPT, STEPS, stamp


def prepare(url: str) -> Callable[[], object]:
    model = OpenAIModel(MODEL, api_base=url, flatten_messages_as_text=True)
    agent = ToolCallingAgent([tool(stamp)], model, max_steps=STEPS, verbosity_level=LogLevel.OFF)
    return lambda: agent.run(PROMPT)
