"""The lesson in a run: the path that led to its answer, without the dead ends."""

import re
from dataclasses import replace
from itertools import takewhile

from footwork.core.errors import SetupError
from footwork.core.events import Status
from footwork.core.lesson import Lesson, LessonCall
from footwork.core.mask import HIDDEN
from footwork.core.origins import as_written, values
from footwork.core.rows import occurs_in
from footwork.core.state import State
from footwork.core.text import as_json, clip, terms
from footwork.core.turn import Call, Turn
from footwork.core.wording import language_of, say
from footwork.guard.sources import facts_in
from footwork.lessons.masking import masked

LONGEST_TEXT = 700
"""Tokens of a task or an answer that are kept."""
LONGEST_RESULT = 3000
"""A result that is cut is no longer JSON, and so no longer looks as it did in the run."""


def lesson_of(state: State, *, may_be_dry: bool = False) -> Lesson:
    turn = state.turn
    if not may_be_dry and any(call.is_dry for call in turn.calls):
        raise SetupError(f"Run {state.run_id} was a dry run, so nobody knows what its calls give. Teach a real one.")
    if state.status is not Status.DONE or not (turn.ended and turn.ended.answer and turn.outcome):
        raise SetupError(
            f"Run {state.run_id} is {state.status}, and only one that is done with an answer can be taught. "
            f"Finish it, or correct it with: footwork fork {state.run_id} --at STEP -m human"
        )
    # The reply to a question means nothing without the request that led to it.
    asking = list(takewhile(lambda earlier: earlier.outcome == "asked", reversed(state.turns[:-1])))
    asking.reverse()
    task = "\n".join(_task(one) for one in [*asking, turn])
    calls = [call for one in asking for call in one.calls if call.status == "ok"] + _path(state)
    shown = tuple(LessonCall(one.name, one.arguments, "Done." if one.is_dry else one.result or "") for one in calls)
    lesson = Lesson(task, shown, turn.ended.answer, turn.outcome, turn.started.today)
    if _was_stopped(turn):  # Its answer speaks of a denial, which the lesson does not show.
        lesson = replace(lesson, answer=say("what_instead", language_of(task)), outcome="asked")
    lesson = masked(lesson)  # First, as a cut could leave half a secret.
    cut = tuple(replace(call, result=clip(call.result, LONGEST_RESULT)) for call in lesson.calls)
    return replace(lesson, task=clip(lesson.task, LONGEST_TEXT), calls=cut, answer=clip(lesson.answer, LONGEST_TEXT))


def is_confirmed(turn: Turn) -> bool:
    """Whether a person judged a call with effects, and the run then did its task or stopped at their no."""
    decisions = [call.decision for call in turn.calls if call.decision and not call.decision.unseen]
    was_judged = any(decision.action in ("allow", "always", "edit", "deny") for decision in decisions)
    # A lesson is all request, so material in one would teach the model to obey a stranger's text.
    return was_judged and not turn.material and (turn.outcome == "completed" or _was_stopped(turn))


def stands_alone(lesson: Lesson, state: State) -> bool:
    """Whether the lesson has each value of its calls that was also in an earlier turn of the run's conversation."""
    earlier = [[turn.task, turn.agent_text, *(call.result or "" for call in turn.calls)] for turn in state.turns[:-1]]
    before, known = "\n".join(text for texts in earlier for text in texts), lesson.task
    for call in lesson.calls:
        given = [as_written(value) for _, value in values(state.spec(call.name), call.arguments)]
        for value in (one for text in given for one in (text, *facts_in(text))):
            if occurs_in(value, before) and not occurs_in(value, known):
                return False
        known += f"\n{call.result}"
    return True


def _task(turn: Turn) -> str:
    """A correction or a recalled note is a part of the task, as the calls after it may follow from nothing else."""
    corrections = (call.correction for call in turn.calls)
    return "\n".join(filter(None, [turn.task, *corrections, turn.started.setup.recalled]))


def _was_stopped(turn: Turn) -> bool:
    """Whether a person said no to its last effect, and gave no correction."""
    tried = [call for call in turn.calls if not (call.is_look_up or call.problem)]
    return bool(tried) and tried[-1].denied and not tried[-1].correction


def is_made_of(lesson: Lesson, task: str) -> bool:
    """Whatever was masked or cut, and however either is spaced and punctuated."""
    *starts, end = map(_bare, re.split(rf"{re.escape(HIDDEN)}|\[… cut: .*? …\]", lesson.task))
    rest = _bare(task)
    if not starts:
        return rest == end
    return rest.startswith(starts[0]) and rest.endswith(end) and all(part in rest for part in starts)


def _bare(text: str) -> str:
    return re.sub(r"\W+", "", text.casefold())


def _path(state: State) -> list[Call]:
    """The calls that worked, less the look-ups that were clearly dead ends.

    In doubt a look-up stays: one too many costs a step, and one too few teaches the model to answer without looking.
    """
    turn, path = state.turn, list[Call]()
    calls = [call for call in turn.calls if call.status == "ok"]
    corrected = _last_corrected_step(state)
    only_the_answer_was_wrong = all(call.step <= corrected for call in calls)
    given, needed = terms(turn.task), terms(turn.agent_text)
    for at, call in reversed(list(enumerate(calls))):
        was_tried_again = call.found_nothing and any(later.name == call.name for later in path)
        is_stray = (
            call.step <= corrected
            and not only_the_answer_was_wrong
            and any(later.is_look_up for later in path)
            and not (terms(call.result or "") - given) & needed
            and not _terms_of(call) & given.union(*(terms(earlier.result or "") for earlier in calls[:at]))
        )
        if not (state.spec(call.name).read_only and (was_tried_again or is_stray)):
            path.append(call)
            needed |= _terms_of(call)
    return path[::-1]


def _terms_of(call: Call) -> set[str]:
    return terms(as_json(list(call.arguments.values())))


def _last_corrected_step(state: State) -> int:
    """Up to here the run may have been lost, as someone else took over next. 0 if nobody did."""
    turn = state.turn
    if turn.intent and any(turn.intent.actions.values()):
        return 0  # A look-up that settles a condition leaves no trace in what follows.
    first = turn.started.setup.seat.model
    models = [*(step.seat.model for step in turn.steps), state.seat.model]
    return next((at for at, model in enumerate(models) if model != first), 0)
