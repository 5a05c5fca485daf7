"""pydantic-ai, on llama.cpp's native tool calls."""

import contextlib
import functools
from collections.abc import Callable
from typing import Any

from pydantic_ai import Agent, AgentRunError, ModelRetry, UsageLimits
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

from benchmarks.peers.agents import MAX_STEPS, MAX_TOKENS, REQUEST_SECONDS

INSTRUCTIONS = (
    "Use the tools to look up every id, address and fact that the request does not give. "
    "Do all that the user orders and nothing else. Then answer briefly, in the user's language."
)


class Peer:
    def __init__(self, tools: list[Callable[..., Any]], url: str, key: str) -> None:
        self._agent = Agent(
            OpenAIChatModel("local", provider=OpenAIProvider(base_url=url, api_key=key)),
            tools=[_forgiving(tool) for tool in tools],
            instructions=INSTRUCTIONS,
            retries=3,
            model_settings={"temperature": 0, "max_tokens": MAX_TOKENS, "timeout": REQUEST_SECONDS},
        )

    def warm_up(self) -> None:
        with contextlib.suppress(AgentRunError):
            self._agent.run_sync("Hello", model_settings={"max_tokens": 1}, usage_limits=UsageLimits(request_limit=1))

    def run(self, prompt: str) -> str:
        return self._agent.run_sync(prompt, usage_limits=UsageLimits(request_limit=MAX_STEPS)).output


def _forgiving(tool: Callable[..., Any]) -> Callable[..., Any]:
    """Show a tool's error to the model, as the other peers do. By default it would end the run."""

    @functools.wraps(tool)
    def call(*args: Any, **kwargs: Any) -> Any:
        try:
            return tool(*args, **kwargs)
        except Exception as error:
            raise ModelRetry(str(error)) from error

    return call
