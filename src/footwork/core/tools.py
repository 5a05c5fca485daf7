"""A tool is a function with a description that a model can read."""

import copy
import functools
import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, ParamSpec, Self, TypedDict, TypeVar, Unpack, cast, overload

from footwork.core.arguments import Schema, as_parameters, inline_refs, validate
from footwork.core.errors import SetupError
from footwork.core.foreign_tools import foreign_tool
from footwork.core.mask import HIDDEN, holds_secret, without_secret_defaults
from footwork.core.rules import positive_number, whole_number
from footwork.core.signatures import Context, Signature
from footwork.core.wrappers import refuse_if_unapproved, wrapped_by

P = ParamSpec("P")
R = TypeVar("R")
FOR_THIS_REQUEST = "\nFor this request:\n"
"""In a brief, separates the fixed text, which is worth caching, from the text that changes with each task."""


@dataclass(frozen=True)
class ToolSpec:
    """All that a run records of a tool, and all that a strategy knows of it."""

    name: str
    description: str = ""
    parameters: Schema = field(default_factory=dict)
    read_only: bool = False
    approval: bool = False
    repeatable: bool = False
    source: str | None = None
    """Where another process can load the tool from, as given to `-t`."""
    overrides: dict[str, Any] = field(default_factory=dict)
    """The options that the program changed on the tool that `source` gives."""
    agent: bool = False
    """Each call is served by a child run."""
    external: bool = False
    """It has no function here. A call waits until its result is supplied."""
    approval_rule: bool = False
    """`approval=` is a function of the arguments, which may exempt a call."""
    never_ask: bool = False
    """It was given `approval=False`."""
    additive: bool = False
    """It only adds to a store of its own, so under `approve="auto"` nobody is asked about it."""

    @property
    def properties(self) -> dict[str, Schema]:
        return dict(self.parameters.get("properties", {}))

    @property
    def required(self) -> list[str]:
        return list(self.parameters.get("required", []))

    @property
    def defaults(self) -> dict[str, Any]:
        """The defaults that the schema gives, by parameter."""
        return {name: part["default"] for name, part in self.properties.items() if "default" in part}

    def without_defaults(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """The arguments that differ from their defaults."""
        known = self.parameters.get("properties", {})
        return {name: value for name, value in arguments.items() if value != known.get(name, {}).get("default")}


class AgentFunction:
    """The base class that marks a tool's function as a sub-agent."""


class ToolOptions(TypedDict, total=False):
    """The keyword arguments of `tool` and `Tool`."""

    name: str
    """In place of the function's name."""
    description: str
    """In place of the function's docstring."""
    read_only: bool
    """It changes nothing, so it may be repeated, retried and run in parallel."""
    approval: bool | Callable[..., object]
    """True: each call waits for a person's yes. False: none does. A function of the arguments says if this one does.

    Left out, the agent's `approve` decides.
    """
    additive: bool
    """It only adds to a store of its own, as `pdf` does. Only `approve="effects"` asks about it."""
    repeatable: bool
    """It has effects, and a model may rightly make the very same call twice in one task."""
    timeout: float
    """Seconds until a call is cut off."""
    brief: Callable[..., str]
    """Given a task, it says what the model should know before it calls the tool, such as a database's schema.

    It is given the run's `owner` too, if it has a parameter of that name.
    """
    retries: int
    """For a read-only tool, how often a call that raises or times out is made again before the model is told."""


def _external(**arguments: Any) -> None:
    raise SetupError("An external tool has no function here. Give its result with agent.supply.")


class Tool(Generic[P, R]):
    """A function that a model may call. It can still be called like the function it wraps."""

    def __init__(self, function: Callable[P, R], /, **options: Unpack[ToolOptions]) -> None:
        if isinstance(function, str):
            raise SetupError(f"{function!r} is a name, not a function. Built-in tools are in footwork.toolbox.")
        foreign = None if inspect.isroutine(function) else foreign_tool(function)
        if foreign:
            named: ToolOptions = {"name": foreign.name, "description": foreign.description}
            function, options = cast(Callable[P, R], foreign.function), named | options
        if not callable(function):
            raise SetupError(f"{function!r} cannot be a tool: it is not a function. Pass the function, not its result.")
        if unknown := options.keys() - ToolOptions.__annotations__:
            raise SetupError(f"@tool has no option {min(unknown)!r}. It has: {', '.join(ToolOptions.__annotations__)}.")
        if options.get("timeout") is not None:
            positive_number("seconds").check("A tool's timeout", options["timeout"])
        inner = function if isinstance(function, Tool) else None
        self.function: Callable[P, R] = inner.function if inner else function
        self.options: ToolOptions = (inner.options | options) if inner else options
        self._schema: Schema | None = inner._schema if inner else None
        if foreign:
            self._schema = {"type": "object", "properties": {}} | inline_refs(foreign.parameters)
        wrapped = next((one for one in wrapped_by(function) if isinstance(one, Tool)), None)
        if wrapped and wrapped.options.get("approval") and "approval" not in self.options:
            self.options = self.options | {"approval": wrapped.options["approval"]}
        self.origin: tuple[str, Tool[..., Any]] | None = inner.origin if inner else None
        """The source that it was loaded from, and the tool as it was there."""
        functools.update_wrapper(self, self.function, updated=())

    @classmethod
    def from_json(
        cls, description: Mapping[str, Any], function: Callable[..., Any] = _external, /, **options: Unpack[ToolOptions]
    ) -> Self:
        """A tool from an OpenAI-style description, with or without its `{"type": "function"}` wrapper.

        With no function, the tool is external: each call waits for `agent.supply`.
        """
        body = description.get("function", description) if isinstance(description, Mapping) else None
        schema = (body.get("parameters") or {}) if isinstance(body, Mapping) else None
        if body is None or not isinstance(schema, dict) or not isinstance(body.get("name"), str):
            raise SetupError('A tool description is a dict with a "name" and a JSON schema under "parameters".')
        if not isinstance(body.get("description") or "", str):
            raise SetupError(f'The "description" of {body["name"]} must be text.')
        named: ToolOptions = {"name": body["name"], "description": body.get("description") or ""}
        made = cls(function, **(named | options))
        made._schema = {"type": "object", "properties": {}} | inline_refs(schema)
        return made

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        if self.options.get("approval"):
            refuse_if_unapproved(self, self.name)
        return self.function(*args, **kwargs)

    def __get__(self, instance: object, owner: type | None = None) -> "Tool[..., R]":
        """Bind like a method, so that `@tool` works inside a class."""
        if instance is None or not inspect.isfunction(self.function):
            return self
        bound = copy.copy(self)
        bound.function = self.function.__get__(instance, owner)
        return Tool(bound)

    def __repr__(self) -> str:
        return f"<tool {self.name}>"

    @property
    def name(self) -> str:
        """The name that the model calls it by."""
        function = getattr(self.function, "func", self.function)
        return self.options.get("name") or str(getattr(function, "__name__", type(function).__name__))

    @functools.cached_property
    def spec(self) -> ToolSpec:
        """Its description, its parameters' JSON schema and its options. Raises `SetupError` if they are unfit."""
        if not re.fullmatch(r"[\w-]{1,64}", self.name):
            raise SetupError(
                f"{self.name!r} cannot be a tool's name: use up to 64 letters, digits, _ and -. "
                'Name it with tool(function, name="...").'
            )
        if inspect.isgeneratorfunction(self.function) or inspect.isasyncgenfunction(self.function):
            raise SetupError(f"{self.name} cannot be a tool: it yields. Return a list or a string instead.")
        if (is_agent := isinstance(self.function, AgentFunction)) and "timeout" in self.options:
            raise SetupError(f"{self.name} is an agent, so it takes no timeout. Give that agent max_seconds instead.")
        description, schema = ("", as_parameters(self._schema)) if self._schema else self._signature.describe()
        read_only, retries = self.options.get("read_only", False), self.options.get("retries", 0)
        whole_number(0, 10).check(f"The retries of {self.name}", retries)
        if retries and not read_only:
            raise SetupError(
                f"{self.name} has retries, which could repeat an effect. Mark it read_only=True, or drop them."
            )
        return ToolSpec(
            self.name,
            self.options.get("description", description),
            without_secret_defaults(schema),
            read_only=read_only,
            approval=bool(self.options.get("approval")),
            repeatable=self.options.get("repeatable", read_only),
            agent=is_agent,
            external=self.function is _external,
            approval_rule=callable(self.options.get("approval")),
            never_ask=self.options.get("approval") is False,
            additive=self.options.get("additive", False),
        )

    def bind(self, arguments: dict[str, Any], context: Context) -> Callable[[], Any]:
        """The call, ready to run. Raises `BadArguments` for values that the function's own types refuse."""
        if self._schema:
            validate(self._schema, arguments)
        return self._signature.bind(arguments, context)

    def bind_approval_rule(self, arguments: dict[str, Any], context: Context) -> Callable[[], Any]:
        """The tool's `approval=` function, bound to those of the call's arguments that it names."""
        rule = self.options.get("approval")
        if not callable(rule):
            return lambda: True
        values = self.spec.defaults | self._signature.values(arguments, context)
        wanted = inspect.signature(rule).parameters
        if not any(one.kind is one.VAR_KEYWORD for one in wanted.values()):
            values = {name: value for name, value in values.items() if name in wanted}
        return functools.partial(rule, **values)

    def values(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """What the function would get for these arguments, in its own types and with its defaults. It is not called."""
        if self._schema:
            validate(self._schema, arguments)
        values = self._signature.values(arguments, Context("", ""))
        values |= {name: HIDDEN for name in values.keys() - arguments.keys() if holds_secret(name, values[name])}
        return {name: values[name] for name in [*self.spec.properties, *arguments] if name in values}

    def defaults(self) -> dict[str, Any]:
        """What the function gets for each argument that a call leaves out, unless that is a secret."""
        found = self._signature.defaults().items()
        return {name: value for name, value in found if name in self.spec.properties and not holds_secret(name, value)}

    def plain_defaults(self) -> dict[str, Any]:
        """The `defaults` in the form of a call's arguments, with those that only a JSON schema gives."""
        from pydantic_core import to_jsonable_python

        return self.spec.defaults | dict(to_jsonable_python(self.defaults(), fallback=repr, bytes_mode="base64"))

    @functools.cached_property
    def needs_deps(self) -> bool:
        """Whether it takes a `Context` whose `deps` must be given."""
        return not self._schema and self._signature.needs_deps

    @functools.cached_property
    def _signature(self) -> Signature:
        return Signature(self.function, self.name)


@overload
def tool(function: Callable[P, R], /, **options: Unpack[ToolOptions]) -> Tool[P, R]: ...
@overload
def tool(**options: Unpack[ToolOptions]) -> Callable[[Callable[P, R]], Tool[P, R]]: ...
def tool(function: Any = None, /, **options: Unpack[ToolOptions]) -> Any:
    """Make a function a tool, as `@tool`, `@tool(read_only=True)` or `tool(function, name="other")`."""
    return functools.partial(Tool, **options) if function is None else Tool(function, **options)


def overrides_of(made: Tool[..., Any], original: Tool[..., Any]) -> dict[str, Any]:
    """What `with_overrides` needs to turn `original` into `made`."""
    options = {key: value for key, value in made.options.items() if value != original.options.get(key)}
    options.pop("brief", None)  # Its text is already stored in `Setup.briefs`.
    if callable(options.get("approval")):  # A function cannot be stored, so elsewhere every call waits.
        options["approval"] = True
    return options if made._schema == original._schema else options | {"parameters": made._schema}


def with_overrides(original: Tool[..., Any], overrides: dict[str, Any]) -> Tool[..., Any]:
    """A copy of a tool with some options changed. `parameters` replaces its schema."""
    options = dict(overrides)
    schema = options.pop("parameters", original._schema)
    made = Tool(original, **options)
    made._schema = schema
    return made


def by_name(functions: Iterable[Callable[..., Any]]) -> dict[str, Tool[..., Any]]:
    """Turn `functions` into tools, by name. Raises `SetupError` for any that cannot be one."""
    if isinstance(functions, str) or not isinstance(functions, Iterable):
        raise SetupError("tools must be a list of functions, such as tools=[get_weather].")
    tools: dict[str, Tool[..., Any]] = {}
    for function in functions:
        made = function if isinstance(function, Tool) else Tool(function)
        if made.spec.name in tools:
            raise SetupError(f'Two tools are named {made.name!r}. Rename one with tool(function, name="...").')
        tools[made.name] = made
    return tools
