"""Whether a call needs a person. Runs, sub-agents, batches, the endpoint and the MCP server all ask here.

A rule that depends on the run so far belongs in `moves.waits_for_approval`, which has the run's state. Batches and the
MCP server also call `needs_person` directly, and so would not see it.
"""

from collections.abc import Collection, Sequence
from typing import Literal, get_args

from footwork.core.findings import NOT_ORDERED, SUSPECT, Finding
from footwork.core.tools import ToolSpec

Approve = Literal["marked", "auto", "effects"]
"""Which calls wait for approval, from the fewest to the most."""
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
        return approve != "marked" and bool(codes & (SUSPECT | NOT_ORDERED))
    if spec.approval and (not exempt or codes & SUSPECT):
        return True
    if spec.read_only or approve == "marked":
        return False
    if approve == "effects" and not spec.agent:  # A sub-agent's own calls are approved one by one.
        return True
    return bool(doubts) and not spec.additive


def stricter(one: Approve, other: Approve) -> Approve:
    return max(one, other, key=MODES.index)
