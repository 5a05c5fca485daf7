"""The `steps` strategy: plan once, and then on each step think for a line, and call a tool or end the run."""

from dataclasses import replace

from footwork.core import events as e
from footwork.core.model import Abilities, Message
from footwork.core.origins import values
from footwork.core.state import State
from footwork.core.strategy import Asking
from footwork.core.text import terms, tokens
from footwork.core.turn import Call
from footwork.guard.sources import Sources
from footwork.strategies.history import lessons_shown, token_budget
from footwork.strategies.steps import answers, calls, constraints, data, denials, ids, prompt
from footwork.strategies.steps.conditions import judge
from footwork.strategies.steps.intent import write_plan
from footwork.strategies.steps.progress import Progress
from footwork.strategies.writer import Writer

MAX_STEPS_WITHOUT_PROGRESS = 3
"""The model has to end the run after this many steps in a row that bring nothing, or this many calls sent back."""
MIN_EXTRA_CALL_PROBABILITY = 0.9
"""After all planned actions, another call is allowed only at this probability or more."""


class Steps:
    """Has a small model continue a worked example, one short and constrained line at a time."""

    def __init__(self, abilities: Abilities) -> None:
        self._abilities = abilities

    def think(self, state: State) -> Asking[list[e.Event]]:
        # An overflow halves the room. The first one shrinks only the record, so that the cached prefix stays.
        overflow_factor = 2 if state.turn.overflows else 1
        space = token_budget(state, self._abilities) * overflow_factor
        standing = prompt.standing(state.setup, space)
        budget = (space - sum(tokens(message.text) for message in standing)) // overflow_factor
        cached, near = (prompt.render_lessons(some, state) for some in lessons_shown(state, self._abilities))
        standing += (Message("system", cached),) if cached else ()
        intent = state.turn.intent
        if not intent or state.turn.taken_over_at == len(state.turn.steps):  # The plan may be what went wrong.
            writer = Writer(self._abilities, standing, [near, *prompt.request(state, budget)])
            return [(yield from write_plan(writer, state))]

        unbound = replace(intent, look_ups=(), actions={}, impossible=False)
        progress = Progress(state.turn, unbound if state.turn.overruled else intent)
        writer = Writer(self._abilities, standing, [near, *prompt.record(state, intent, budget)])
        moves = _moves(state, progress)
        openings = moves if state.turn.limit else _openings(moves, progress, state)
        if thought := (yield from data.total_wanted(state, self._abilities)):
            writer.add(f"Thought: {thought}")
            openings = moves
        move = yield from _choose(openings, progress, writer)
        if move == "Thought":
            thought = yield from _think(state, progress, writer)
            move = yield from _choose(moves, progress, writer)
        if move == "Call":
            return (yield from calls.propose(state, progress, writer, thought))
        if move == "Check":
            return [(yield from judge(progress.unjudged[0], progress, writer))]
        return [(yield from answers.end(move, state, progress, writer))]


def _choose(moves: list[str], progress: Progress, writer: Writer) -> Asking[str]:
    """Pick the likeliest move. Once the actions are done, "Call" needs high confidence, as it could undo them."""
    chances = yield from writer.score("move", "", moves)
    has_acted = progress.intent.actions or (
        progress.turn.overruled and progress.turn.actions and not progress.is_just_corrected
    )
    if has_acted and not progress.undone and chances.get("Call", 1) < MIN_EXTRA_CALL_PROBABILITY:
        chances["Call"] = 0
    return max(chances, key=chances.__getitem__)


def _think(state: State, progress: Progress, writer: Writer) -> Asking[str]:
    """Prefill the start of a thought for the model to finish. After a correction, it restates the goal instead."""
    if progress.is_just_corrected:
        goal = yield from writer.line("thought", prompt.GOAL, 80)
        writer.add(f"{prompt.GOAL} {goal}")
        return goal
    if progress.missed and progress.missed.name in state.setup.sources and not (progress.untried or progress.denied):
        thought = yield from data.after_a_miss(progress.missed, state, writer)
        writer.add(f"Thought: {thought}")
        return thought
    if progress.denied:
        start = denials.thought_after(progress.denied)
    elif progress.missed:
        start = _after_a_miss(progress.missed, progress, state)
    else:
        start = _next_action(progress, state)
    rest = "" if _lacking_ids(progress, state) else (yield from writer.line("thought", f"Thought: {start}".strip(), 80))
    thought = f"{start} {rest}".strip()
    writer.add(f"Thought: {thought}")
    # Drop a thought with an unsourced figure, or wrong mental arithmetic would override a tool's result.
    return "" if Sources(state).unknown_figure(thought) else thought


def _next_action(progress: Progress, state: State) -> str:
    """Start a thought with the next action's parameters. Otherwise the model invents needs, and goes looking."""
    if progress.unjudged or not progress.untried:
        return ""
    spec = state.spec(progress.untried[0])
    lacks = "".join(f" I have no {name} yet." for name in _lacking_ids(progress, state))
    return f"{spec.name} takes {', '.join(spec.parameters.get('required', ['nothing']))}.{lacks}"


def _lacking_ids(progress: Progress, state: State) -> list[str]:
    """The ids that the next action lacks, if all is going well. The model would claim to have them."""
    if progress.steps_without_progress or progress.unjudged or not progress.untried:
        return []
    return ids.lacking(state.spec(progress.untried[0]), state)


def _after_a_miss(call: Call, progress: Progress, state: State) -> str:
    """Start a thought after a failed or empty look-up, hinting at the cause: a wrong tool or an altered name."""
    missed = "That failed." if call.status == "failed" else "That found nothing."
    if ids.are_given(state) and (action := _next_action(progress, state)):
        return f"{missed} {action}"  # The look-up may have been needless.
    tried = [one.name for one in progress.accepted]
    if tried.count(call.name) > 1 and any(spec.read_only and spec.name not in tried for spec in state.setup.tools):
        return f"{missed} {call.name} does not have it, so I try the tool"
    names = [str(value) for _, value in values(state.spec(call.name), call.arguments) if constraints.is_name(value)]
    own = [text for text in names if not terms(text) & terms(state.turn.task)]
    return f'{missed} The user did not write "{own[0]}", but' if own else missed


def _moves(state: State, progress: Progress) -> list[str]:
    """The words that the next line may begin with."""
    if state.turn.limit:
        return ["Answer"]
    misses = max(len(progress.steps_without_progress), len(progress.sent_back))
    can_call = bool(state.setup.tools) and misses < MAX_STEPS_WITHOUT_PROGRESS
    if progress.denied:
        return denials.moves_after(progress.denied, progress, can_call=can_call)
    if can_call and progress.is_just_corrected:
        return ["Call", "Answer", "Decline"]  # It would ask "Shall I?" again, which is the guard's question.
    if can_call and (_must_call(progress) or data.has_sources_left(state, progress)):
        return ["Call"]
    if len(progress.steps_without_progress) > 1 and not progress.found_nothing and not progress.untried:
        return ["Answer", "Decline"]  # Otherwise it would search on, or ask the user their own question.
    allowed = {"Call": can_call, "Check": can_call and progress.unjudged, "Answer": not progress.untried}
    return [*(move for move in allowed if allowed[move]), "Ask", "Decline"]


def _must_call(progress: Progress) -> bool:
    """Whether to force a call, as a small model answers before it has looked, and gives up at the first miss."""
    if not progress.turn.steps:
        return bool(progress.intent.look_ups) and not (progress.intent.actions or progress.intent.impossible)
    if len(progress.steps_without_progress) != 1:
        return False
    [step] = progress.steps_without_progress
    made = [call for call in step.calls if not call.problem]
    has_acted = any(not call.is_look_up or call.status == "refused" for call in made)
    return progress.found_nothing and not has_acted


def _openings(moves: list[str], progress: Progress, state: State) -> list[str]:
    """The moves that may start a step. As in the examples, a thought follows a look-up, a miss or a denial."""
    if not progress.turn.steps:
        cannot_begin = progress.intent.impossible and not progress.intent.actions
        return [move for move in moves if (move == "Decline") == cannot_begin]
    last = progress.turn.steps[-1]
    is_stopped = progress.denied or progress.is_just_corrected
    if is_stopped or _lacking_ids(progress, state) or (progress.missed and "Call" in moves):
        return ["Thought"]
    if progress.steps_without_progress or last.conclusion or not all(call.is_look_up for call in last.calls):
        return moves
    return ["Thought", "Check"] if "Check" in moves else ["Thought"]
