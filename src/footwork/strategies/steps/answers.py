"""End a run: have the model write its answer, and add what the record shows was not done."""

from footwork.core import events as e
from footwork.core.moves import give_up
from footwork.core.state import State
from footwork.core.strategy import Asking
from footwork.core.text import shorten
from footwork.core.wording import language_of, say
from footwork.strategies.decisions import finish
from footwork.strategies.results import source_of
from footwork.strategies.steps.progress import Progress
from footwork.strategies.writer import ENDINGS, Writer


def end(ending: str, state: State, progress: Progress, writer: Writer) -> Asking[e.Event]:
    """Write the ending. It is prefilled with any actions that were not done, so that the model cannot claim them."""
    turn, language = state.turn, language_of(state.turn.request)
    leads = {word: f"{word} in {progress.intent.language}:" for word in ENDINGS}
    undone = [] if ending == "Ask" else _undone(progress)
    were_denied = set(undone) <= {call.name for call in progress.accepted if call.denied}
    opening = say("not_allowed" if were_denied else "not_done", language, calls=", ".join(undone)) if undone else ""
    reply = yield from writer.answer(f"{leads[ending]} {opening}".strip(), list(leads.values()), turn.task)
    text = f"{opening} {reply.text}".strip()
    if not text:
        return give_up(turn, turn.limit) if turn.limit else e.Misread("The reply was empty.")
    if ending == "Answer" and progress.unordered:
        text += f"\n\n{say('not_ordered', language, calls=', '.join(progress.unordered))}"
    outcome = ENDINGS[ending]
    if outcome == "completed" and (undone or progress.unordered or _fell_short(progress)):
        outcome = "gave_up"
    if outcome == "completed" and not turn.actions:
        text = _cited(text, progress)
    has_tried_data = any(call.name in state.setup.briefs for call in turn.calls)
    if ending == "Answer" and has_tried_data and all(call.found_nothing for call in turn.done.values()):
        text += f"\n\n{say('no_source', language)}"
    return finish(state, text, cut_off=reply.cut_off, outcome=outcome)


def _undone(progress: Progress) -> list[str]:
    """Each action that was ordered or tried and has not been done, with its error if it had one."""
    last = {call.name: call for call in progress.accepted if not call.is_look_up}
    # A denied call that a person's correction has replaced with another is no longer wanted.
    is_replaced = progress.turn.overruled and any(call.status == "ok" for call in progress.accepted[-1:])
    tried = [name for name, call in last.items() if call.key not in progress.turn.done and not is_replaced]
    errors = {name: shorten(call.result or "", 300) for name, call in last.items() if call.status == "failed"}
    return [f"{name} ({errors[name]})" if name in errors else name for name in dict.fromkeys(progress.undone + tried)]


def _fell_short(progress: Progress) -> bool:
    turn = progress.turn
    nothing_worked = bool(turn.calls) and not turn.done
    ends_in_an_error = any(call.status == "failed" for call in progress.accepted[-1:])
    return nothing_worked or ends_in_an_error or progress.intent.impossible


def _cited(answer: str, progress: Progress) -> str:
    place = source_of(answer, progress.turn.task, [call.finished for call in progress.accepted if call.finished])
    return f"{answer} ({place})" if place and place.rpartition(",")[0] not in answer else answer
