"""pydantic-ai's slim package, on chat completions and without instrumentation."""

from collections.abc import Callable

from pydantic_ai import Agent, UsageLimits
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

from benchmarks.overhead.task import MODEL, PROMPT, STEPS, stamp


def prepare(url: str) -> Callable[[], object]:
    agent = Agent(OpenAIChatModel(MODEL, provider=OpenAIProvider(base_url=url)), tools=[stamp])
    return lambda: agent.run_sync(PROMPT, usage_limits=UsageLimits(request_limit=STEPS)).output
