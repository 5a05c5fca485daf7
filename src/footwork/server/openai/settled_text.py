"""How much of what a model is writing can be sent already, as no check can take it back."""

import re

from footwork.core.state import State
from footwork.server.drafts import Draft

_MARKUP = re.compile(r"[<{\[`]|^\W*[\w ]{1,20}[:：(]", re.MULTILINE)
"""From here on, it may be a call, a label or reasoning."""
_UNDECIDED = re.compile(r"^\W*[\w ]{0,20}\Z", re.MULTILINE)
_REACT_ANSWER = re.compile(r"\A(?:Thought:[^\n]*\n+)?Final Answer:(.*)", re.DOTALL)


def settled_text(draft: Draft, state: State) -> str:
    setup, seat = state.setup, state.seat
    if setup.output or setup.hooks or setup.lessons or setup.near_lessons or setup.escalate:
        return ""
    if seat.strategy == "steps":
        # After a call, the answer is held against the results.
        is_free = draft.purpose == "answer" and seat.abilities.raw and not draft.follows_calls and not state.turn.calls
        return draft.text.strip().replace("\n  ", "\n") if is_free else ""
    if seat.strategy == "react":
        answer = _REACT_ANSWER.match(draft.text)
        return _before_markup(answer[1]) if answer else ""
    return _before_markup(draft.text) if seat.strategy == "native" else ""


def _before_markup(text: str) -> str:
    found = _MARKUP.search(text) or _UNDECIDED.search(text)
    return text[: found.start() if found else None].strip()
