"""The flags that several commands share."""

import functools
import inspect
import json
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Annotated, Any

from typer import Argument, Option

from footwork.core.errors import SetupError
from footwork.core.tools import Tool
from footwork.models.settings import Settings
from footwork.sources import load_tools
from footwork.toolbox import BUILT_IN

MODELS = "local[:REPO or PATH], ollama:NAME, deepseek[:NAME], openai:NAME, human or script:FILE."

RunName = Annotated[str, Argument(metavar="RUN", help="A run's id, the start of it, or 'last'.", show_default=False)]
Model = Annotated[str, Option("--model", "-m", help=MODELS)]
Tools = Annotated[
    list[str] | None,
    Option("--tools", "-t", help="A built-in's name, a Python file or a module. Repeat it for more."),
]
Strategy = Annotated[str, Option(help="auto, native, react or steps.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Yes = Annotated[bool, Option("--yes", "-y", help="Allow every call that needs approval. It retries nothing.")]
After = Annotated[str | None, Option(metavar="RUN", help="Go on with the conversation that this run is part of.")]


@dataclass(frozen=True)
class ModelFlags:
    base_url: Annotated[str | None, Option(help="The server's address.")] = None
    timeout: Annotated[float | None, Option(help="Seconds for one reply of the model. [default: 600]")] = None
    temperature: Annotated[float | None, Option(help="How freely the model samples.")] = None
    context: Annotated[int | None, Option(help="The context size, in tokens.")] = None
    thinking: Annotated[bool | None, Option("--thinking/--no-thinking", help="Let the model reason first.")] = None
    extra: Annotated[str | None, Option(metavar="JSON", help="More fields for each request to the model.")] = None

    def settings(self) -> Settings:
        given: Any = {one.name: getattr(self, one.name) for one in fields(ModelFlags)}
        given["extra"] = self.extra and json_flag("--extra", self.extra)
        return Settings(**{key: value for key, value in given.items() if value is not None})  # type: ignore[typeddict-item]


@dataclass(frozen=True)
class AgentFlags(ModelFlags):
    tools: Tools = None
    instructions: Annotated[str, Option(help="Standing instructions for the model.", show_default=False)] = ""
    max_steps: Annotated[int, Option(help="Decisions before the model must answer.")] = 20
    max_seconds: Annotated[float | None, Option(help="Working time before the run stops.")] = None
    approve: Annotated[
        str, Option(help="Which calls wait for a yes: marked, or all with effects.", metavar="marked|effects")
    ] = "marked"

    def load_tools(self) -> list[Tool[..., Any]]:
        return [made for source in dict.fromkeys(self.tools or BUILT_IN) for made in load_tools(source)]

    def options(self) -> dict[str, Any]:
        """`Agent`'s keyword arguments, apart from the model's settings."""
        return {name: getattr(self, name) for name in ("instructions", "max_steps", "max_seconds", "approve")}


def with_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Spread a command's last parameter, a dataclass of flags, into flags of its own."""
    *own, last = inspect.signature(command).parameters.values()
    shared = inspect.signature(last.annotation).parameters

    @functools.wraps(command)
    def spread(**given: Any) -> None:
        flags = last.annotation(**{name: given.pop(name) for name in shared})
        command(**given, **{last.name: flags})

    parameters = [one.replace(kind=one.KEYWORD_ONLY) for one in (*own, *shared.values())]
    spread.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    spread.__annotations__ = {one.name: one.annotation for one in parameters}
    return spread


def json_flag(flag: str, text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        raise SetupError(f"""{flag} is not JSON ({error}). Write it like '{{"name": "value"}}'.""") from error
