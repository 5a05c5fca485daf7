"""The flags that several commands share."""

import functools
import inspect
import json
import os
import shlex
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Self, cast

from typer import Argument, Option

from footwork.cli import completion, settings
from footwork.cli.default_tools import default_tools
from footwork.cli.folder_settings import FolderSettings
from footwork.core.approval import MODES
from footwork.core.errors import SetupError
from footwork.core.model import Model
from footwork.core.tools import Tool
from footwork.journal import default_path, open_journal
from footwork.journal.base import Journal
from footwork.models import load_model
from footwork.models.profiles import PROFILES
from footwork.models.settings import Settings
from footwork.runtime.tool_sources import load_all

MODELS = "local[:REPO or PATH], ollama:NAME, deepseek[:NAME], a service such as qwen:NAME, human or script:FILE."

AGENT_OPTIONS = ("instructions", "max_steps", "max_seconds", "max_cost", "approve")


def model_option(help: str) -> Any:
    kinds = completion.among("local", "ollama:", "deepseek", *(f"{kind}:" for kind in PROFILES), "human", "script:")
    return Option("--model", "-m", help=help, autocompletion=kinds)


def strategy_option(help: str) -> Any:
    return Option("--strategy", help=help, autocompletion=completion.among("auto", "native", "react", "steps"))


def run_argument(help: str, metavar: str = "RUN") -> Any:
    return Argument(metavar=metavar, help=help, show_default=False, autocompletion=completion.runs)


RunName = Annotated[str, run_argument("A run's id, the start of it, or 'last'.")]
Tools = Annotated[
    list[str] | None,
    Option(
        "--tools",
        "-t",
        help="A built-in's name, a Python file, a module or an MCP file. Repeat it for more.",
        autocompletion=completion.tools,
    ),
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Yes = Annotated[bool, Option("--yes", "-y", help="Allow every waiting call, even a repeat, unless it was cut off.")]
Encoding = Annotated[str | None, Option(help="That of the tasks or the piped text, if the guess is wrong.")]
Strict = Annotated[bool, Option("--strict", help="Fail unless the outcome is completed.")]
After = Annotated[
    str | None,
    Option(metavar="RUN", help="Go on with the conversation that this run is part of.", autocompletion=completion.runs),
]


@dataclass(frozen=True)
class JournalFlags:
    """In this class and those below it, None stands for a flag that was not given."""

    journal: Annotated[str | None, Option(metavar="PATH|URL", help="Where runs are kept.")] = None

    def filled(self) -> Self:
        """These flags, with their gaps filled from the environment and the settings files."""
        chosen = {name: one for name, one in settings.resolve(vars(self)).items() if name in vars(self)}
        FolderSettings().require_trust(chosen)
        return replace(self, **{name: one.value for name, one in chosen.items()})

    def journal_name(self) -> str:
        """A URL or an absolute path, which still holds once a run's own folder is entered."""
        name = JournalFlags().filled().journal if self.journal is None else self.journal
        if name is None:
            return str(default_path())
        path = name.removeprefix("sqlite:///")
        return name if "://" in path or path in ("", ":memory:") else str(Path(path).expanduser().absolute())

    def open_journal(self) -> Journal:
        return open_journal(self.journal_name())

    def again(self) -> str:
        """What a suggested command must end with to reach the same journal. A URL may hold a password."""
        if self.journal is None:
            return ""
        quoted = subprocess.list2cmdline([self.journal]) if os.name == "nt" else shlex.quote(self.journal)
        return f" --journal {'URL' if '://' in self.journal.removeprefix('sqlite:///') else quoted}"


@dataclass(frozen=True)
class ModelFlags(JournalFlags):
    base_url: Annotated[str | None, Option(help="The server's address.")] = None
    timeout: Annotated[float | None, Option(help="Seconds for one reply of the model. [default: 600]")] = None
    temperature: Annotated[float | None, Option(help="How freely the model samples.")] = None
    context: Annotated[int | None, Option(help="The context size, in tokens.")] = None
    thinking: Annotated[bool | None, Option("--thinking/--no-thinking", help="Let the model reason first.")] = None
    extra: Annotated[str | None, Option(metavar="JSON", help="More fields for each request to the model.")] = None
    headers: Annotated[str | None, Option(metavar="JSON", help="More HTTP headers for each request.")] = None

    def settings(self) -> Settings:
        given: Any = self._given(settings.OF_THE_MODEL)
        for name in ("extra", "headers"):
            if isinstance(given.get(name), str):  # From a file or the environment, it is an object already.
                given[name] = json_flag(f"--{name}", given[name])
        return cast(Settings, given)

    def _given(self, names: tuple[str, ...]) -> dict[str, Any]:
        return {name: value for name in names if (value := getattr(self, name)) is not None}


@dataclass(frozen=True)
class AgentFlags(ModelFlags):
    tools: Tools = None
    instructions: Annotated[str | None, Option(help="Standing instructions for the model.")] = None
    max_steps: Annotated[int | None, Option(help="Decisions before the model must answer. [default: 20]")] = None
    max_seconds: Annotated[float | None, Option(help="Working time before the run stops.")] = None
    max_cost: Annotated[float | None, Option(metavar="USD", help="Stop once this much has been spent.")] = None
    approve: Annotated[
        str | None,
        Option(
            help="Which calls wait for a yes, beside the marked ones. auto: a small model's doubtful effects. "
            "effects: all effects. marked: no others. [default: auto]",
            metavar="|".join(MODES),
            autocompletion=completion.among(*MODES),
        ),
    ] = None

    lessons: Annotated[str | None, Option(metavar="FILE", help="Solved tasks for the model to learn from.")] = None
    escalate: Annotated[
        str | None, Option(metavar="MODEL", help="A second model, or human, for the steps that the first cannot take.")
    ] = None

    def load_tools(self, task: str = "") -> list[Tool[..., Any]]:
        return load_all(default_tools(task) if self.tools is None else self.tools)

    def options(self) -> dict[str, Any]:
        """`Agent`'s keyword arguments, apart from the model's settings."""
        # An empty flag turns off what the settings turned on.
        return self._given(AGENT_OPTIONS) | {"lessons": self.lessons or None, "escalate": self.escalate or None}


@dataclass(frozen=True)
class RunFlags(AgentFlags):
    model: Annotated[str | None, model_option(f"{MODELS} [default: local]")] = None
    strategy: Annotated[str | None, strategy_option("auto, native, react or steps. [default: auto]")] = None

    def load_model(self, concurrency: int | None = None) -> Model:
        return load_model(self.model or "local", **self.settings() | {"parallel": concurrency or 1})


def with_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Spread a command's last parameter, a dataclass of flags, into flags of its own."""
    *own, last = inspect.signature(command).parameters.values()
    shared = inspect.signature(last.annotation).parameters

    @functools.wraps(command)
    def spread(**given: Any) -> None:
        flags = last.annotation(**{name: given.pop(name) for name in shared})
        command(**given, **{last.name: flags})

    # The help lists the most used flags first, and those are the ones that each subclass adds.
    listed = (shared[name] for kind in last.annotation.__mro__ for name in inspect.get_annotations(kind))
    parameters = [one.replace(kind=one.KEYWORD_ONLY) for one in (*own, *listed)]
    spread.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    spread.__annotations__ = {one.name: one.annotation for one in parameters}
    return spread


def json_flag(flag: str, text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        raise SetupError(f"""{flag} is not JSON ({error}). Write it like '{{"name": "value"}}'.""") from error
