"""What the model does after a person denies a call with no reason. The guard's doubts suggest the likely one."""

from dataclasses import dataclass

from footwork.core.turn import Call
from footwork.strategies.steps.progress import Progress

MOST_DENIED = 2
"""After this many denials with no reason, the model may make no further call."""


@dataclass(frozen=True)
class Reason:
    """A reason that a person may have had for a denial, and how the model should go on."""

    thought: str
    """How the model's next thought begins, with a place for each of the doubt's values."""
    endings: tuple[str, ...]
    is_about_a_value: bool = False
    """The action may still be wanted, with other arguments."""


_UNWANTED = Reason("So I must not call {name}. The user only wants to know", ("Answer",))
_UNMET = Reason("So it is not true that {condition}, and I tell the user that", ("Answer",))
_NOT_GIVEN = Reason("The {parameter} is not {value}. What the user said of the {parameter} is", ("Ask",), True)
REASONS = {
    "maybe_a_question": _UNWANTED,
    "maybe_called_off": Reason("The user does not want {name} now.", ("Answer",)),
    "not_in_plan": _UNWANTED,
    "condition_failed": _UNMET,
    "invented_id": _NOT_GIVEN,
    "invented_figure": _NOT_GIVEN,
    "from_a_note": _NOT_GIVEN,
    "one_of_several": Reason("{value} is the wrong one of the {count}.", ("Ask",), True),
    "worked_out": _NOT_GIVEN,
    "conditional": _UNMET,
    "unused_figure": Reason("The user wrote {value}, and I did not use it.", ("Ask",), True),
    "unsure_plan": Reason("{name} is not what the user asked for.", ("Ask", "Decline"), True),
    "left_out": Reason("I left out {parameters}.", ("Ask", "Answer"), True),
}
"""The reason to assume for each doubt's code, the likeliest first."""
_UNKNOWN = Reason("", ("Ask", "Answer", "Decline"), True)


def thought_after(call: Call) -> str:
    """The start of the model's next thought, after a person has denied this call."""
    reason, values = _likely_reason(call)
    return f"The user said no. {reason.thought.format(name=call.name, **values)}".strip()


def moves_after(call: Call, progress: Progress, *, can_call: bool) -> list[str]:
    """The words that the next line may begin with, after a denial with no reason."""
    reason, _ = _likely_reason(call)
    is_at_limit = sum(one.denied and not one.correction for one in progress.accepted) >= MOST_DENIED
    has_more_to_do = reason.is_about_a_value or progress.untried or (reason is _UNWANTED and progress.found_nothing)
    return ["Call"] * bool(can_call and has_more_to_do and not is_at_limit) + list(reason.endings)


def ruled_out(progress: Progress) -> set[str]:
    """The tools that a person seems not to want called at all."""
    bare = (call for call in progress.accepted if call.denied and not call.correction)
    return {call.name for call in bare if not _likely_reason(call)[0].is_about_a_value}


def _likely_reason(call: Call) -> tuple[Reason, dict[str, object]]:
    doubts = {doubt.code: doubt.values for doubt in call.doubts}
    return next(((reason, doubts[code]) for code, reason in REASONS.items() if code in doubts), (_UNKNOWN, {}))
