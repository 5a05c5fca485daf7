"""Rebuild a run's agent from its `Setup`, and check that the current tools still match the recorded ones."""

import functools
import os
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import replace
from typing import Any

from footwork.core.arguments import inline_refs, shape
from footwork.core.errors import SetupError
from footwork.core.events import Seat
from footwork.core.mask import without_secret_defaults
from footwork.core.model import Abilities, Delta, Model, Reply, Request
from footwork.core.notation import signature
from footwork.core.state import State
from footwork.core.tools import Tool, ToolSpec, by_name
from footwork.models import load_model
from footwork.models.settings import Settings
from footwork.runtime.tool_sources import load_all, reload_tool

Tools = dict[str, Tool[..., Any]]


class Deferred(Model):
    """A seat's model, loaded only on first use, so that a person can finish a fork without the model's key."""

    def __init__(self, seat: Seat, changes: Settings | None = None) -> None:
        self.name, self._exact_name = seat.model, seat.abilities.exact_name
        self.settings = seat.settings | dict(changes or {})

    @property
    def is_on_disk(self) -> bool:
        """Whether it is a local model that opens with no download."""
        return self.name.partition(":")[0] == "local" and getattr(self._model, "is_on_disk", False)

    async def open(self) -> Abilities:
        abilities = await self._model.open()
        self.settings = self._model.settings  # Only the model knows which of them are safe to store.
        return replace(abilities, exact_name=self._exact_name or abilities.exact_name)

    async def reply(self, request: Request, emit: Callable[[Delta], None]) -> Reply:
        return await self._model.reply(request, emit)

    @functools.cached_property
    def _model(self) -> Model:
        return load_model(self._exact_name or self.name, **self.settings)


def enter_folder(state: State) -> None:
    """Change to the folder that the run worked in."""
    try:
        os.chdir(state.setup.folder)
    except OSError as error:
        raise SetupError(
            f"Run {state.run_id} worked in {state.setup.folder}, which cannot be entered: {error.strerror}. "
            "Make that folder again."
        ) from error


def given_tools(sources: Sequence[str] | None) -> Tools:
    """Load the tools that the command line names."""
    return by_name(load_all(sources or ()))


def tools_of(state: State, given: Tools | None = None, skip: Container[str] = ()) -> Tools:
    """The run's tools as they are now: those `given`, and the rest reloaded. One that is gone is left out."""
    found = dict(given or {})
    for spec in state.setup.tools:
        if spec.name in found or spec.name in skip:
            continue
        if spec.external:
            raise SetupError(f"The tool {spec.name} of run {state.run_id} is run by a client. Run that client again.")
        if not spec.source:
            raise SetupError(
                f"The tool {spec.name} is a closure, a method, from MCP settings in a dict, or part of a script with "
                "no `if __name__` guard, so it cannot be loaded here. "
                f"Use agent.resume({state.run_id!r}) in its program, or give its file with -t."
            )
        if made := reload_tool(spec):
            found[spec.name] = made
    return found


def check_tools(state: State, tools: Mapping[str, Tool[..., Any]]) -> None:
    """Raise `SetupError` if a tool is gone, or has changed in a way that matters to the run."""
    for then in state.setup.tools:
        if then.external:
            continue
        if then.name not in tools:
            raise SetupError(
                f"The tool {then.name} is gone since run {state.run_id} began. Put it back, or start a new run. "
                "If it was given to that run alone, pass it again as tools=."
            )
        now = tools[then.name].spec
        if not _takes_the_same_calls(then, now, state):
            raise changed(f"The tool {then.name} has changed from {signature(then)} to {signature(now)}", state)
        if (then.read_only and not now.read_only) or (now.approval and not then.approval):
            raise changed(f"The tool {then.name} has come to have effects or to need approval", state)
        if (now.agent, now.external) != (then.agent, then.external):
            raise changed(f"The tool {then.name} has changed", state)


def _takes_the_same_calls(then: ToolSpec, now: ToolSpec, state: State) -> bool:
    """Whether the parameters are as they were. A default may differ, unless a call that has yet to run could get it."""
    if _without_defaults(shape(then.parameters)) != _without_defaults(shape(now.parameters)):
        return False
    # A recorded schema may have an infinite or a secret default, which a current one leaves out.
    schemas = (without_secret_defaults(inline_refs(spec.parameters)) for spec in (then, now))
    old, new = (shape(schema).get("properties", {}) for schema in schemas)
    waiting = [call.arguments for call in state.turn.open_calls if call.name == then.name]
    return not any(
        name not in given or isinstance(given[name], dict | list)
        for name in old
        for given in waiting
        if old[name] != new[name]
    )


def _without_defaults(schema: Any, *, is_properties: bool = False) -> Any:
    if not isinstance(schema, dict):
        return list(map(_without_defaults, schema)) if isinstance(schema, list) else schema
    return {
        key: _without_defaults(part, is_properties=key == "properties" and not is_properties)
        for key, part in schema.items()
        if is_properties or key != "default"
    }


def changed(what: str, state: State) -> SetupError:
    """The error for something that has changed since the run began."""
    return SetupError(f"{what} since run {state.run_id} began. Put it back as it was, or start a new run.")
