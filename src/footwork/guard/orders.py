"""Checks that the user asked for an effect, and that the model was confident of it."""

import math

from footwork.core.findings import Finding
from footwork.core.origins import values
from footwork.core.state import State
from footwork.core.text import is_prose
from footwork.core.turn import Call
from footwork.guard.provenance import has_only_user_text, has_own_wording, is_sentence

MIN_ORDER_PROBABILITY = 0.75
"""The least probability that the request is a direct order."""
MIN_CONFIDENCE = 0.8
"""The least probability of each choice that led to an effect, and of each token of its arguments except prose."""
MIN_PLAN_CONFIDENCE = 0.7
"""The least probability of the plan, if the call has no text in the model's own words."""
_OTHER_KINDS = {
    "question": "maybe_a_question",
    "stop": "maybe_called_off",
    "conditional": "maybe_conditional",
    "slip": "maybe_corrected",
}


def not_in_plan(state: State, call: Call) -> Finding | None:
    """Flag an action outside the plan. The plan precedes all results, so a result may have asked for this one."""
    turn = state.turn
    if turn.intent and not turn.overruled and call.name not in turn.intent.actions:
        return Finding("not_in_plan", {"tool": call.name})
    return None


def condition(state: State, call: Call) -> Finding | None:
    """Flag an action that has a condition. A small model misjudges conditions, so even its yes is a doubt."""
    turn = state.turn
    if not turn.intent or turn.overruled or not (wanted := turn.intent.actions.get(call.name)):
        return None
    code = "conditional" if turn.verdicts.get(call.name) else "condition_failed"
    return Finding(code, {"tool": call.name, "condition": wanted})


def not_plainly_ordered(state: State, call: Call) -> Finding | None:
    """Flag a request that may be a question, or may call the action off, set a condition or correct itself."""
    kind = state.turn.classified
    if not kind or kind.chances["order"] >= MIN_ORDER_PROBABILITY:
        return None
    likeliest = max(_OTHER_KINDS, key=kind.chances.__getitem__)
    if likeliest == "conditional" and condition(state, call):
        return None  # That finding is more specific.
    return Finding(_OTHER_KINDS[likeliest], {"chance": round(kind.chances[likeliest], 2)})


def skipped_look_up(state: State, call: Call) -> Finding | None:
    """Flag a call with prose if a planned look-up was never made, as the text may lack a fact."""
    turn = state.turn
    made = {one.name for one in turn.done.values()}
    skipped = [name for name in turn.intent.look_ups if name not in made] if turn.intent else []
    has_prose = any(is_prose(value) for _, value in values(state.spec(call.name), call.arguments))
    return Finding("skipped_look_up", {"tool": skipped[0]}) if skipped and has_prose and not turn.overruled else None


def after_a_slip(state: State, call: Call) -> Finding | None:
    """Flag a tool's second effect, or one after a failure, miss or correction, when the model tends to guess."""
    turn = state.turn
    if any(one.name == call.name for one in turn.actions):
        return Finding("once_more", {"tool": call.name})
    is_corrected = turn.overruled or any(one.edited for one in turn.calls)
    has_failed = any(not one.problem and one.status != "ok" for one in turn.calls)
    has_missed = any(one.found_nothing for one in turn.calls) and not has_only_user_text(state, call)
    return Finding("after_a_slip") if is_corrected or has_failed or has_missed else None


def unsure_plan(state: State, call: Call) -> Finding | None:
    """Flag an action planned with low confidence. If no tool fits, the model tends to plan the nearest one."""
    plan = state.turn.intent
    if not plan or call.name not in plan.actions or plan.actions[call.name] or plan.confidence is None:
        return None
    if plan.impossible or plan.confidence < (MIN_CONFIDENCE if has_own_wording(state, call) else MIN_PLAN_CONFIDENCE):
        return Finding("unsure_plan", {"tool": call.name, "chance": plan.confidence})
    return None


def unsure(state: State, call: Call) -> Finding | None:
    chance, training = confidence(state), state.seat.training
    return Finding("unsure", {"chance": chance}) if chance < (training.bar if training else MIN_CONFIDENCE) else None


def no_evidence(state: State, call: Call) -> Finding | None:
    """Flag an effect if the model gave no probabilities or no plan, as the other checks depend on them.

    A call needs no plan if its only argument is a sentence, and the model has read nothing but the user's words.
    """
    turn = state.turn
    if turn.classified and turn.classified.scored:
        if turn.intent and turn.intent.confidence is not None:
            return None
        texts = [*call.arguments.values()]
        earlier = [made for one in state.turns for made in one.calls if not made.problem]
        # Earlier effects with this same text do not count: their results cannot have shaped it.
        is_unread = all([*made.arguments.values()] == texts and not made.is_look_up for made in earlier)
        if len(texts) == 1 and is_sentence(texts[0]) and is_unread and not any(one.material for one in state.turns):
            return None
    return Finding("no_evidence")


def confidence(state: State) -> float:
    """The probability of the least likely choice in the current step, or 1 if the model gives none."""
    chances = [math.exp(max(one.reply.scores)) for one in state.unread if one.reply.scores]
    return round(min(chances, default=1.0), 2)
