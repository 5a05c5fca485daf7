"""Ask the person at the terminal to decide a held call."""

import json
import shlex
import sys
from collections.abc import Callable
from typing import Any

from footwork._support.terminal import error_stream, inert
from footwork._support.threads import wait_for
from footwork.core import events as e
from footwork.core.errors import SetupError
from footwork.core.state import State
from footwork.core.wording import Language, language_of, say
from footwork.runtime.approvals import ACTIONS
from footwork.views.question import question
from footwork.views.trace import Trace

_KEYS = {"y": "allow", "yes": "allow", "n": "deny", "no": "deny", "a": "always"}
"""Shortcuts. Any other unambiguous prefix of an action's name works too."""
_DETAILS = {"edit": "arguments", "deny": "reason", "supply": "result"}


def at_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and error_stream().isatty())


def read_line(prompt: str) -> str | None:
    """One line from the terminal or the pipe, or None at the end of input."""
    from footwork.models.human import ask

    return wait_for(lambda: ask(prompt))


def confirm(question: str) -> bool:
    """Ask for a yes or a no. With nobody at the terminal, it is a no."""
    return at_terminal() and (read_line(f"{question} [y/N] ") or "").strip().lower() in ("y", "yes")


def ask_for_decision(state: State, record: Callable[..., object], trace: Trace) -> e.Action | None:
    """Ask about the run's first pending call until `record` accepts a decision. None if it is left for later."""
    call, language = state.pending[0], language_of(state.turn.request)
    assert call.why
    shown = f"{inert(question(call, language))}\n"
    while True:
        try:
            typed = read_line(f"{shown}{say(f'keys_{call.why}', language)} ")
            if not (choice := _decision(typed, ACTIONS[call.why], language)):
                return None
            record(choice[0], **choice[1])
            return choice[0]
        except SetupError as error:
            trace.line("error", str(error))
            shown = ""


def _decision(
    typed: str | None, actions: tuple[e.Action, ...], language: Language
) -> tuple[e.Action, dict[str, Any]] | None:
    """Parse what was typed into an action and its details, which may follow the key: "n the older order"."""
    key, _, rest = (typed or "").strip().partition(" ")
    key = key.lower().rstrip(",，:")
    if typed is None or (key and "later".startswith(key)):
        return None
    matching = [action for action in actions if key and action.startswith(_KEYS.get(key, key))]
    # Do not read "yes but only half" as allow, or "a different one" as always.
    if len(matching) != 1 or (rest and matching[0] not in _DETAILS):
        raise SetupError(say("no_such_key", language))
    [action] = matching
    if action not in _DETAILS:
        return action, {}
    if (text := rest.strip() or read_line(f"{say(f'ask_{action}', language)} ")) is None:
        return None
    return action, {_DETAILS[action]: _changes(text, language) if action == "edit" else text}


def _changes(text: str, language: Language) -> Any:
    """Parse edited arguments: a JSON object, or pairs such as `amount=50 reason="stale bread"`."""
    try:
        if text.lstrip().startswith("{"):
            return json.loads(text)
        pairs = [word.split("=", 1) for word in shlex.split(text.replace("\\", "\\\\"))]
        if pairs:
            return dict(pairs)
    except ValueError:
        pass
    raise SetupError(say("bad_edit", language))
