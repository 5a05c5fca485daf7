"""Run an agent's hooks on a request, a call, a result or an answer, and turn what they return into events."""

import copy
import difflib
import functools
import inspect
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import replace
from typing import Any, TypeVar

from footwork._support.threads import call_plain_or_async
from footwork.core import events as e
from footwork.core.errors import Refused, SetupError
from footwork.core.hooks import Hooks
from footwork.core.model import Request
from footwork.core.results import as_text
from footwork.core.signatures import Context
from footwork.core.state import State
from footwork.core.text import well_formed
from footwork.core.tools import ToolSpec
from footwork.core.turn import Call
from footwork.runtime.approvals import checked_arguments

T = TypeVar("T")
_METHODS = {"request": "before_request", "call": "before_call", "result": "after_call", "answer": "before_answer"}


class HookChain:
    """An agent's hooks, in order. Each gets the previous one's output, and the first refusal is final."""

    def __init__(self, hooks: Iterable[Hooks] = ()) -> None:
        self._hooks = tuple(hooks) if isinstance(hooks, Iterable) else (None,)
        for hook in self._hooks:
            _check(hook)
        self.names = tuple(type(hook).__name__ for hook in self._hooks)
        self._inherited: dict[int, object] = {}
        """The `deps` for each hook that was inherited from a caller, by the hook's id."""

    def under(self, caller: "HookChain", deps: object) -> "HookChain":
        """For a sub-agent: these hooks, and then those of its caller, which keep the caller's `deps`."""
        inherited = [hook for hook in caller._hooks if not any(hook is own for own in self._hooks)]
        chain = HookChain([*self._hooks, *inherited])
        chain._inherited = {id(hook): caller._inherited.get(id(hook), deps) for hook in inherited}
        return chain

    @property
    def screens_answers(self) -> bool:
        return any(self._is_called(hook, "before_answer") for hook in self._hooks)

    @property
    def screens_results(self) -> bool:
        return any(self._is_called(hook, "after_call") for hook in self._hooks)

    def _is_called(self, hook: Hooks, name: str) -> bool:
        """Whether `hook` overrides `name`. An inherited `before_answer` is skipped: the caller sees a result."""
        is_own = getattr(getattr(hook, name), "__func__", None) is not getattr(Hooks, name)
        return is_own and not (name == "before_answer" and id(hook) in self._inherited)

    def __bool__(self) -> bool:
        return bool(self._hooks)

    async def before_request(self, request: Request, context: Context) -> tuple[Request, list[e.Hooked]]:
        def accept(old: Request, new: object) -> Request:
            # A run stores a request under its purpose, and its tools by their names.
            if not (
                isinstance(new, Request) and new.purpose == old.purpose and all(one in old.tools for one in new.tools)
            ):
                raise SetupError("It must return a Request with the same purpose and no new tool, or None.")
            return replace(new, messages=tuple(new.messages), tools=tuple(new.tools))

        request, changes = await self._consult("request", request, context, accept)
        if changes and changes[-1].refusal:
            raise Refused(changes[-1].refusal)
        return request, changes

    async def before_call(
        self, call: Call, spec: ToolSpec, defaults: dict[str, Any], context: Context
    ) -> tuple[Call, list[e.Hooked]]:
        """Run the hooks on a call. They see its defaults too, but those that they leave alone are not stored."""

        def accept(old: Call, new: object) -> Call:
            arguments = new.arguments if isinstance(new, Call) else new
            if not isinstance(arguments, dict):
                raise SetupError("It must return the arguments as a dict, or None. To refuse the call, raise Refused.")
            if arguments == old.arguments:
                return old
            given = {name: value for name, value in arguments.items() if (name, value) not in defaults.items()}
            return replace(old, arguments=defaults | checked_arguments(spec, given))

        defaults = {name: value for name, value in defaults.items() if name not in call.arguments}
        seen, changes = await self._consult("call", replace(call, arguments=call.arguments | defaults), context, accept)
        given = {name: value for name, value in seen.arguments.items() if (name, value) not in defaults.items()}
        return replace(call, arguments=given), changes

    async def after_call(
        self, call: Call, spec: ToolSpec, finished: e.Finished, context: Context, record: Callable[..., Awaitable[None]]
    ) -> None:
        """Run the hooks on a result, and record it. If a hook raises, an effect is recorded with no result text."""

        def accept(old: Call, new: object) -> Call:
            return replace(old, result=as_text(new.result if isinstance(new, Call) else new))

        if not self:
            return await record(finished)
        made = replace(call, status=finished.outcome, result=finished.result)
        try:
            made, changes = await self._consult("result", made, context, accept)
        except BaseException:
            if not spec.read_only:  # A read-only call will simply be made again.
                await record(_withheld(finished, "a hook did not get to check it."))
            raise
        if changes and changes[-1].refusal:
            finished = _withheld(finished, changes[-1].refusal)
        elif changes:
            finished = _replaced(finished, made.result or "")
        await record(*changes, finished)

    async def before_answer(self, event: e.Event, state: State, context: Context) -> list[e.Event]:
        """Run the hooks on any answer in `event`, and return what to record. A typed one is seen once, as text."""
        if not isinstance(event, e.Ended | e.Drafted) or event.answer is None or state.turn.draft is not None:
            return [event]

        def accept(old: str, new: object) -> str:
            if not isinstance(new, str):
                raise SetupError("It must return the answer as text, or None. To refuse the answer, raise Refused.")
            return well_formed(new)

        answer, changes = await self._consult("answer", event.answer, context, accept)
        if not changes:
            return [event]
        is_last_chance = isinstance(event, e.Ended) and event.status is e.Status.LIMIT
        if not changes[-1].refusal:
            is_typed = isinstance(event, e.Ended) and event.output  # That output was made of the old answer.
            return [*changes, e.Drafted(answer, event.outcome) if is_typed else replace(event, answer=answer)]
        refusal = f"The answer was refused: {changes[-1].refusal}"
        return [*changes, e.Ended(e.Status.LIMIT, reason=refusal) if is_last_chance else e.Misread(refusal)]

    async def _consult(
        self, subject: Any, value: T, context: Context, accept: Callable[[T, object], T]
    ) -> tuple[T, list[e.Hooked]]:
        """The value as the hooks leave it, and an event for each hook that changed or refused it."""
        name = _METHODS[subject]
        changes: list[e.Hooked] = []
        for hook, hook_name in zip(self._hooks, self.names, strict=True):
            if not self._is_called(hook, name):
                continue
            its_context = replace(context, deps=self._inherited.get(id(hook), context.deps))
            # A copy, so that a hook which edits the arguments in place changes the call and not the record.
            given = copy.deepcopy(value) if isinstance(value, Call) else value
            try:
                returned = await call_plain_or_async(functools.partial(getattr(hook, name), given, its_context))
            except Refused as refusal:
                return value, [*changes, e.Hooked(hook_name, subject, well_formed(str(refusal)) or "no reason given.")]
            try:
                new = accept(value, given if returned is None else returned)
            except SetupError as error:
                raise SetupError(f"{hook_name}.{name}: {error}") from None
            if new != value:
                value = new
                changes.append(e.Hooked(hook_name, subject))
        return value, changes


def _withheld(finished: e.Finished, reason: str) -> e.Finished:
    return _replaced(finished, f"The call was made, but its result is withheld: {reason}")


def _replaced(finished: e.Finished, result: str) -> e.Finished:
    """`finished` with another result, and with nothing beside it that could give the old one away."""
    files = tuple(name for name in finished.files if name in result)
    sources = tuple(source for source in finished.sources if source in result)
    return replace(finished, result=result, traceback="", files=files, sources=sources, notes=(), images=())


def _check(hook: object) -> None:
    if not isinstance(hook, Hooks):
        raise SetupError("hooks must be a list of instances of subclasses of Hooks, such as hooks=[MyGuard()].")
    known = list(_METHODS.values())
    for name in set(dir(hook)) - set(known):  # A misspelt hook would silently never be called.
        is_meant = name.startswith(("before_", "after_", "on_")) or difflib.get_close_matches(name, known, cutoff=0.9)
        if is_meant and not name.startswith("_") and callable(getattr(type(hook), name, None)):
            raise SetupError(f"{type(hook).__name__}.{name} is no hook. Use {', '.join(known)}, or name it _{name}.")
    for name in known:
        try:
            inspect.signature(getattr(hook, name)).bind(None, None)
        except TypeError:
            wanted = ", ".join(inspect.signature(getattr(Hooks, name)).parameters)
            raise SetupError(f"{type(hook).__name__}.{name} must be written as {name}({wanted}).") from None
