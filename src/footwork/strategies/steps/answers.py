"""The end of a run: the model's words, held against the record."""

from footwork.core import events as e
from footwork.core.moves import give_up
from footwork.core.state import State
from footwork.core.strategy import Asking
from footwork.core.text import is_chinese, is_prose, shorten
from footwork.strategies.decisions import finish
from footwork.strategies.sources import Sources
from footwork.strategies.steps.progress import Progress
from footwork.strategies.steps.prompt import ENDINGS
from footwork.strategies.steps.results import source_of
from footwork.strategies.steps.writer import Writer

# The record's own words, in English and in Chinese.
NOT_DONE = ("Not done: {}", "未执行：{}")
NOT_ORDERED = ("Not done, as you did not ask for it: {}", "你没有要求，所以未执行：{}")
NO_SOURCE = ("Not found in any result: {}", "结果中没有出现：{}")


def end(ending: str, state: State, progress: Progress, writer: Writer) -> Asking[e.Event]:
    leads = {word: f"{word} in {progress.intent.language}:" for word in ENDINGS}
    reply = yield from writer.text("answer", leads[ending], list(leads.values()))
    if not reply.text:
        return give_up(state.turn, state.turn.limit) if state.turn.limit else e.Misread("The reply was empty.")
    outcome, notes = ENDINGS[ending], []
    zh = is_chinese(reply.text)
    nothing_worked = state.turn.calls and all(call.status != "ok" for call in state.turn.calls)
    text, may_retry = reply.text, not state.turn.limit and not any(step.hint for step in state.turn.steps)
    if ending == "Answer" and (invented := _invented(reply.text, state)):
        if may_retry:
            return e.Misread(f"{invented} is in no result. I must get it from a tool, or leave it out.")
        if nothing_worked:  # With no result at all, the figure cannot even have been worked out.
            text = give_up(state.turn, "").answer or ""
        else:
            notes.append(NO_SOURCE[zh].format(invented))
    if ending == "Answer" and may_retry and (unused := _left_out_of_a_query(reply.text, state, progress)):
        return e.Misread(f"My query left out {unused}. I must make it again, with {unused} in it.")
    if ending != "Ask":
        notes += [NOT_DONE[zh].format(_failure(name, progress)) for name in progress.undone]
    notes += [NOT_ORDERED[zh].format(name) for name in progress.unordered if ending == "Answer"]
    ends_in_an_error = any(call.status == "failed" for call in progress.made[-1:])
    if outcome == "completed" and (notes or nothing_worked or ends_in_an_error or progress.intent.impossible):
        outcome = "gave_up"
    if outcome == "completed" and not progress.intent.actions:
        text = _cited(text, progress)
    answer = "\n\n".join(filter(None, [text, "\n".join(notes)]))
    return finish(state, answer, cut_off=reply.cut_off, outcome=outcome)


def _invented(answer: str, state: State) -> str | None:
    """What an answer from results states beyond them. An answer from common knowledge has nothing to be held to."""
    if not state.turn.calls:
        return None
    sources = Sources(state)
    return sources.unknown_identifier(answer) or sources.unknown_figure(answer)


def _left_out_of_a_query(answer: str, state: State, progress: Progress) -> str | None:
    """The model may count the orders of all years, and say that those are the orders of 1998."""
    wrote_a_query = any(is_prose(value) for call in progress.made for value in call.arguments.values())
    return Sources(state).unused_figure(answer) if wrote_a_query and not progress.intent.actions else None


def _cited(answer: str, progress: Progress) -> str:
    place = source_of(answer, [call.result or "" for call in progress.made if call.status == "ok"])
    return f"{answer} ({place})" if place and place.rpartition(",")[0] not in answer else answer


def _failure(action: str, progress: Progress) -> str:
    results = [call.result or "" for call in progress.made if call.name == action]
    return f"{action} ({shorten(results[-1], 300)})" if results else action
