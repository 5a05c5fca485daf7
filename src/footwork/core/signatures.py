"""Read a Python function's hints and docstring as a JSON schema, and turn JSON back into its arguments."""

import functools
import inspect
import json
import operator
import sys
import types
import typing
import warnings
from collections.abc import Callable, Coroutine, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

from footwork.core.arguments import BadArguments, Schema, inline_refs, is_finite
from footwork.core.docstrings import read_docstring
from footwork.core.errors import SetupError

_PLAIN = {"str": str, "int": int, "float": float, "bool": bool, "list": list, "dict": dict}

if TYPE_CHECKING:  # Only type checkers need the default, which Python has from 3.13.
    import typing_extensions

    Own = typing_extensions.TypeVar("Own", default=Any, covariant=True)
else:
    Own = TypeVar("Own", covariant=True)
"""The type of the user's `deps`."""


LookUp = Callable[..., Coroutine[Any, Any, str]]


@dataclass(frozen=True)
class Context(Generic[Own]):
    """Give a tool a parameter of this type to get its call's ids and your own objects. The model does not see it."""

    run_id: str
    call_id: str
    """The same on every attempt at one call, so it can be an idempotency key. Empty for a hook with no call."""
    deps: Own = field(default=cast(Any, None), repr=False)
    """What was given as `deps=`. It is never stored."""
    owner: str = ""
    """The `owner` of the run, or of the conversation that it is part of."""
    request: str = field(default="", repr=False)
    """The user's own words in this turn."""
    has_untrusted_text: bool = True
    """Whether the model may have read untrusted text: a look-up's result, or material such as an attachment."""
    look_ups: Mapping[str, LookUp] = field(default_factory=dict, repr=False)
    """The agent's other read-only tools, as async functions that give text. The hooks see their calls."""


class Signature:
    """A function's parameters, as a model should see them."""

    def __init__(self, function: Callable[..., Any], name: str) -> None:
        self._function, self._name = function, name
        try:
            self._parameters: Mapping[str, inspect.Parameter] = inspect.signature(function).parameters
        except (TypeError, ValueError) as error:
            raise self._unfit("Python cannot read its parameters. Wrap it in a function of your own") from error
        # Arguments that a partial has fixed are the author's choice, and may be secrets.
        self._fixed = set(function.keywords) if isinstance(function, functools.partial) else set()
        self._parameters = self._with_unpacked_options()

    def describe(self) -> tuple[str, Schema]:
        """The function's description and the schema of its parameters."""
        from pydantic import PydanticUserError

        doc = read_docstring(inspect.getdoc(self._body) or "", self._parameters)
        schema: Schema = {"type": "object", "properties": {}, "required": []}
        for name, parameter in self._parameters.items():
            if parameter.kind is parameter.VAR_POSITIONAL:
                raise self._unfit(f"a model cannot fill *{name}. Take a list instead, such as `{name}: list[str]`")
            if name in self._fixed or _is_context(self._hints.get(name)):
                continue
            try:
                part = inline_refs(self._adapters[name].json_schema()) if name in self._adapters else {}
            except PydanticUserError as error:
                raise self._unfit(_no_schema(name, self._hints.get(name))) from error
            if parameter.kind is parameter.VAR_KEYWORD:
                schema["additionalProperties"] = part or True
                continue
            if name not in self._adapters:
                part = self._untyped(parameter, doc.types.get(name))
            if note := doc.notes.get(name) or _note_in(self._hints.get(name)):
                part["description"] = note
            default = self._default(name)
            if default is parameter.empty:
                schema["required"].append(name)
            elif isinstance(plain := getattr(default, "value", default), str | int | float) and is_finite(plain):
                part["default"] = plain
            schema["properties"][name] = part
        return doc.description, schema

    def bind(self, arguments: dict[str, Any], context: Context) -> functools.partial[Any]:
        """The call, ready to run, with each JSON value converted to the type of its hint."""
        from pydantic import ValidationError

        rest = next((name for name, one in self._parameters.items() if one.kind is one.VAR_KEYWORD), "")
        values = {}
        for name, value in arguments.items():
            adapter = self._adapters.get(name if name in self._parameters else rest)
            try:
                # Validate as JSON: that is what the schema describes, and a strict model then accepts a date.
                values[name] = adapter.validate_json(json.dumps(value)) if adapter else value
            except ValidationError as error:
                faults = (f"{'.'.join(map(str, (name, *one['loc'])))}: {one['msg']}" for one in error.errors()[:5])
                place = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in error.errors()[0]["loc"])
                raise BadArguments("; ".join(faults), name + place) from error
        values = {name: value for name, value in values.items() if name not in self._fixed}
        values = {name: self._default(name) for name in self._fields if name not in values} | values
        values |= dict.fromkeys(self._context_parameters, context)
        leading = [
            values.pop(name, one.default) for name, one in self._parameters.items() if one.kind is one.POSITIONAL_ONLY
        ]
        return functools.partial(self._function, *leading, **values)

    def values(self, arguments: dict[str, Any], context: Context) -> dict[str, Any]:
        """What each parameter of the function would get, defaults included."""
        ready = self.bind(arguments, context)
        defaults = {name: one.default for name, one in self._parameters.items() if one.default is not one.empty}
        return defaults | dict(zip(self._parameters, ready.args, strict=False)) | ready.keywords

    def defaults(self) -> dict[str, Any]:
        found = {name: self._default(name) for name in self._parameters}
        return {name: value for name, value in found.items() if value is not inspect.Parameter.empty}

    @property
    def needs_deps(self) -> bool:
        """Whether a parameter is a `Context[T]` for a T that cannot be None."""
        wanted = (typing.get_args(hint)[0] for hint in self._hints.values() if typing.get_origin(hint) is Context)
        return any(kind not in (Any, object) and types.NoneType not in _members(kind) for kind in wanted)

    def _default(self, name: str) -> Any:
        """The parameter's default, or `Parameter.empty`."""
        if name not in self._fields:
            return self._parameters[name].default
        field = self._fields[name]
        return inspect.Parameter.empty if field.is_required() else field.get_default(call_default_factory=True)

    @functools.cached_property
    def _fields(self) -> dict[str, Any]:
        """The parameters whose default is a pydantic `Field`, which Python itself would pass as the value."""
        from pydantic.fields import FieldInfo

        return {name: one.default for name, one in self._parameters.items() if isinstance(one.default, FieldInfo)}

    def _with_unpacked_options(self) -> Mapping[str, inspect.Parameter]:
        """The parameters, with `**options: Unpack[SomeTypedDict]` expanded to one for each key."""
        parameters = dict(self._parameters)
        for name, one in self._parameters.items():
            hint = self._resolved(one) if one.kind is one.VAR_KEYWORD and one.annotation is not one.empty else None
            if getattr(typing.get_origin(hint), "_name", "") == "Unpack":
                del parameters[name]
                for key, (part, is_required) in _keys_of(typing.get_args(hint)[0]).items():
                    default = one.empty if is_required else None
                    parameters[key] = inspect.Parameter(key, one.KEYWORD_ONLY, annotation=part, default=default)
        return parameters

    def _untyped(self, parameter: inspect.Parameter, documented: str | None) -> Schema:
        from pydantic import TypeAdapter

        guess = next((kind for kind in (documented, type(parameter.default).__name__) if kind in _PLAIN), "str")
        code = getattr(self._body, "__code__", None)
        _warn_once(
            f"Tool {self._name}: parameter {parameter.name!r} has no type hint, so the model has to guess. "
            f"Add one, such as `{parameter.name}: {guess}`.",
            *((code.co_filename, code.co_firstlineno) if code else (self._name, 0)),
        )
        return TypeAdapter(_PLAIN[documented]).json_schema() if documented in _PLAIN else {}

    @functools.cached_property
    def _body(self) -> Any:
        """The function that holds the docstring and the globals, beneath partials and decorators."""
        body: Any = self._function
        while isinstance(body, functools.partial):
            body = body.func
        if not inspect.isroutine(body) and not inspect.isclass(body) and type(body).__call__.__doc__:
            body = body.__call__ if inspect.ismethod(body.__call__) else body
        return inspect.unwrap(body)

    @functools.cached_property
    def _hints(self) -> dict[str, Any]:
        hinted = (one for one in self._parameters.values() if one.annotation is not one.empty)
        return {one.name: self._resolved(one) for one in hinted if one.name not in self._fixed}

    def _resolved(self, parameter: inspect.Parameter) -> Any:
        # One by one, so that a return type imported only for type checkers does no harm.
        scope = getattr(self._body, "__globals__", None) or vars(inspect.getmodule(self._body) or typing)
        holder = type("Holder", (), {"__annotations__": {parameter.name: parameter.annotation}})
        try:
            return typing.get_type_hints(holder, scope, {}, include_extras=True)[parameter.name]
        except (NameError, AttributeError, SyntaxError, TypeError) as error:
            raise self._unfit(
                f"the hint of {parameter.name!r} cannot be resolved ({error}). Define or import it at module level"
            ) from error

    @functools.cached_property
    def _context_parameters(self) -> list[str]:
        return [name for name, hint in self._hints.items() if _is_context(hint)]

    @functools.cached_property
    def _adapters(self) -> dict[str, Any]:
        from pydantic import PydanticUserError, TypeAdapter

        adapters = {}
        for name, hint in self._hints.items():
            try:
                if not _is_context(hint):
                    kind = backport_typed_dicts(hint)
                    if name in self._fields:
                        kind = typing.Annotated[kind, self._fields[name]]
                    adapters[name] = TypeAdapter(kind)
            except PydanticUserError as error:
                raise self._unfit(_no_schema(name, hint)) from error
        return adapters

    def _unfit(self, why: str) -> SetupError:
        return SetupError(f"{self._name} cannot be a tool: {why}.")


def _members(hint: Any) -> tuple[Any, ...]:
    return typing.get_args(hint) if typing.get_origin(hint) in (typing.Union, types.UnionType) else (hint,)


def _is_context(hint: Any) -> bool:
    return any((typing.get_origin(member) or member) is Context for member in _members(hint))


@functools.cache
def _warn_once(message: str, file: str, line: int) -> None:
    warnings.warn_explicit(message, UserWarning, file, line)


def backport_typed_dicts(hint: Any, inside: tuple[Any, ...] = ()) -> Any:
    """`hint` with each `typing.TypedDict` rebuilt from `typing_extensions`, as pydantic needs before Python 3.12."""
    if sys.version_info >= (3, 12):
        return hint
    if typing.is_typeddict(hint):
        if hint in inside:
            return dict
        import typing_extensions

        fields = {}
        for name, (part, is_required) in _keys_of(hint).items():
            mark: Any = typing.Required if is_required else typing.NotRequired
            fields[name] = mark[backport_typed_dicts(part, (*inside, hint))]
        return typing_extensions.TypedDict(hint.__name__, fields)  # type: ignore[operator]
    parts = typing.get_args(hint)
    remade = tuple(backport_typed_dicts(part, inside) for part in parts)
    if remade == parts:
        return hint
    origin: Any = typing.get_origin(hint)
    return functools.reduce(operator.or_, remade) if origin in (typing.Union, types.UnionType) else origin[remade]


def _keys_of(typed_dict: Any) -> dict[str, tuple[Any, bool]]:
    """Each key's type, and whether it is required. Under postponed annotations, the class itself gets that wrong."""
    keys = {}
    for name, hint in typing.get_type_hints(typed_dict, include_extras=True).items():
        mark = typing.get_origin(hint)
        if mark in (typing.Required, typing.NotRequired):
            keys[name] = typing.get_args(hint)[0], mark is typing.Required
        else:
            keys[name] = hint, name in typed_dict.__required_keys__
    return keys


def _note_in(hint: Any) -> str:
    """The plain text in `Annotated[T, "text"]`, also where that is optional."""
    extras = (extra for member in _members(hint) for extra in getattr(member, "__metadata__", ()))
    return " ".join(extra for extra in extras if isinstance(extra, str))


def _no_schema(name: str, hint: Any) -> str:
    return (
        f"a model cannot write a {getattr(hint, '__name__', hint)} for {name!r}. Use text, numbers, lists, a dataclass "
        "or a pydantic model, or fix the value with functools.partial"
    )
