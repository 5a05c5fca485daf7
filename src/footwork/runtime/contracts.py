"""Check that a user's own model or strategy follows its protocol, so that a mistake is reported and not recorded."""

import inspect
from collections.abc import Callable, Generator
from dataclasses import replace

from footwork import strategies
from footwork.core import events as e
from footwork.core.errors import FootworkError, ModelError, SetupError
from footwork.core.model import Abilities, Delta, Model, NativeCall, Reply, Request, Usage
from footwork.core.state import State
from footwork.core.strategy import Asking, Strategy
from footwork.core.text import well_formed
from footwork.models.secrecy import storable


def seat_of(model: Model, strategy: str, abilities: Abilities | None) -> e.Seat:
    """The seat for a model, with only the settings that may be stored."""
    seat = strategies.seat(model, strategy, abilities)
    return replace(seat, settings=storable(seat.settings))


async def open_model(model: Model) -> Abilities:
    """Open a model, and return its abilities."""
    opening = model.open()
    abilities = await opening if inspect.isawaitable(opening) else None
    if not isinstance(abilities, Abilities):
        raise SetupError(f"The model {model.name} must have `async def open(self)`, which returns Abilities(...).")
    return abilities


async def ask(model: Model, request: Request, show: Callable[[Delta], None]) -> Reply:
    """Send a model a request, and check that what comes back is a reply."""

    def emit(delta: Delta) -> None:
        if not isinstance(delta, Delta):
            raise TypeError("emit takes a Delta, as in emit(Delta(text))")
        show(replace(delta, purpose=request.purpose))

    try:
        replying = model.reply(request, emit)
        reply = await replying if inspect.isawaitable(replying) else None
    except FootworkError:
        raise
    except Exception as error:  # A user's own model may raise anything.
        raise ModelError(well_formed(f"{model.name} failed: {type(error).__name__}: {error}")) from error
    if not isinstance(reply, Reply):
        raise ModelError(f"The model {model.name} must have `async def reply`, which returns Reply(text).")
    reply = replace(reply, text=reply.text or "", calls=tuple(reply.calls or ()))  # SDKs give None for either.
    calls_fit = all(isinstance(call, NativeCall) and isinstance(call.arguments, str) for call in reply.calls)
    if not (isinstance(reply.text, str) and isinstance(reply.usage, Usage) and calls_fit):
        raise ModelError(
            f"{model.name} must give text as str, usage as Usage, and calls as NativeCall(id, name, json)."
        )
    return reply


class CheckedStrategy(Strategy):
    """Wraps a user's own strategy, and checks what it yields and returns."""

    def __init__(self, strategy: Strategy) -> None:
        self._strategy, self.name = strategy, strategies.name_of(strategy)

    def think(self, state: State) -> Asking[list[e.Event]]:
        thinking = self._strategy.think(state)
        if not isinstance(thinking, Generator):
            raise SetupError(f"{self.name}.think must be a plain `def` that yields its requests.")
        try:
            request = next(thinking)
            while isinstance(request, Request):
                request = thinking.send((yield request))
        except StopIteration as stop:
            if isinstance(stop.value, list) and stop.value and all(isinstance(one, e.Event) for one in stop.value):
                return stop.value
            wanted = "return a list of events, such as decide(...) or [finish(state, answer)]"
            raise SetupError(f"{self.name}.think must {wanted}.") from None
        raise SetupError(f"{self.name}.think must yield a Request, not a {type(request).__name__}.")
