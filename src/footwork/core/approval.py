"""Whether a call needs a person, and all else that a mode of `approve=` means.

Runs and sub-agents ask through `moves.waits_for_approval`. A rule that depends on the run so far goes there, as it has
the run's state, and what a sub-agent inherits for it goes in `runtime/subagents.py`. The MCP server has no run, and
asks `needs_person` directly. So does `batch/waiting.py`, to tell which rows an "always" covers, and
`server/openai/endpoint.py` asks the predicates below whether a client's effects may wait at all.
"""

from collections.abc import Collection, Sequence
from typing import Literal, get_args

from footwork.core.findings import OVERRIDES_ALWAYS, SUSPECT, Finding
from footwork.core.tools import ToolSpec

Approve = Literal["marked", "auto", "effects"]
"""Which calls wait for approval. Keep the order, from the fewest to the most: `stricter` relies on it."""
MODES: tuple[Approve, ...] = get_args(Approve)


def needs_person(
    spec: ToolSpec,
    approve: Approve,
    *,
    doubts: Sequence[Finding] = (),
    exempt: bool = False,
    always: Collection[str] = (),
) -> bool:
    """Whether a call of this tool has to wait for approval.

    `doubts` are the guard's findings about a small model's call. `exempt` is true if the tool's `approval=` function
    said that this call needs none. `always` names the tools that a person has allowed permanently.
    """
    if spec.never_ask:
        return False
    codes = {doubt.code for doubt in doubts}
    if spec.name in always:
        return heeds_doubts(approve) and bool(codes & (SUSPECT | OVERRIDES_ALWAYS))
    if spec.approval and (not exempt or codes & SUSPECT):
        return True
    if spec.read_only or not heeds_doubts(approve):
        return False
    if asks_about_every_effect(approve) and not spec.agent:  # A sub-agent's own calls are approved one by one.
        return True
    return bool(doubts) and not spec.additive


def heeds_doubts(approve: Approve) -> bool:
    """Whether a doubt of the guard's can hold a call of an unmarked tool."""
    return approve != "marked"


def is_up_to_the_guard(approve: Approve) -> bool:
    """Whether the guard decides which effects wait. It then gathers more evidence, and "always" outlasts a run."""
    return approve == "auto"


def asks_about_every_effect(approve: Approve) -> bool:
    """Whether effects wait whatever the model is, and whatever the guard finds."""
    return approve == "effects"


def stricter(one: Approve, other: Approve) -> Approve:
    """The mode that asks about more. A sub-agent gets the stricter of its own and its caller's.

    Each mode must ask about all that those before it do. A rule that cuts across them needs its own field in `Setup`.
    """
    return max(one, other, key=MODES.index)
