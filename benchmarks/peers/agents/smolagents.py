"""smolagents' ToolCallingAgent, on llama.cpp's native tool calls."""

from collections.abc import Callable
from typing import Any

from smolagents import LogLevel, OpenAIModel, ToolCallingAgent, tool

from benchmarks.peers.agents import MAX_STEPS, MAX_TOKENS, REQUEST_SECONDS


class Peer:
    def __init__(self, tools: list[Callable[..., Any]], url: str, key: str) -> None:
        self._model = OpenAIModel(
            "local",
            api_base=url,
            api_key=key,
            client_kwargs={"timeout": REQUEST_SECONDS},
            flatten_messages_as_text=True,
            temperature=0,
            max_tokens=MAX_TOKENS,
        )
        self._agent = ToolCallingAgent(
            [tool(function) for function in tools], self._model, max_steps=MAX_STEPS, verbosity_level=LogLevel.OFF
        )

    def warm_up(self) -> None:
        self._model.kwargs["max_tokens"] = 1
        # With max_steps=1, a closing request with another system prompt would evict the standing one.
        next(self._agent.run("Hello", stream=True))
        self._model.kwargs["max_tokens"] = MAX_TOKENS

    def run(self, prompt: str) -> str:
        return str(self._agent.run(prompt))
