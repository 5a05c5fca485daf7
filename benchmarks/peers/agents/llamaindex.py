"""LlamaIndex's ReActAgent, which reads its calls from text."""

import asyncio
import contextlib
from collections.abc import Callable
from typing import Any

from llama_index.core.agent.workflow import ReActAgent
from llama_index.core.workflow.errors import WorkflowRuntimeError
from llama_index.llms.openai_like import OpenAILike

from benchmarks.peers.agents import MAX_STEPS, MAX_TOKENS, REQUEST_SECONDS


class Peer:
    def __init__(self, tools: list[Callable[..., Any]], url: str, key: str) -> None:
        self._llm = OpenAILike(
            model="local",
            api_base=url,
            api_key=key,
            is_chat_model=True,
            context_window=8192,
            temperature=0,
            max_tokens=MAX_TOKENS,
            timeout=REQUEST_SECONDS,
            # Without this, a small model goes on to make up the tool's result.
            additional_kwargs={"stop": ["Observation:"]},
        )
        self._agent = ReActAgent(tools=tools, llm=self._llm, streaming=False)
        self._loop = asyncio.Runner()  # The model's client is bound to the loop that first used it.

    def warm_up(self) -> None:
        self._llm.max_tokens = 1
        with contextlib.suppress(WorkflowRuntimeError):
            self._loop.run(self._ask("Hello", max_iterations=1))
        self._llm.max_tokens = MAX_TOKENS

    def run(self, prompt: str) -> str:
        return self._loop.run(self._ask(prompt, max_iterations=MAX_STEPS, early_stopping_method="generate"))

    async def _ask(self, prompt: str, **limits: Any) -> str:
        return str(await self._agent.run(prompt, **limits))
