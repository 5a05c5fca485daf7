"""Outcomes, added up."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from footwork.core.text import dollars
from footwork.evals.trials import Outcome

_COUNTS = ("right_effects", "right_effects_asked", "wrong_effects_allowed", "denied", "right_calls_refused")
_TITLES = {
    "right_calls_refused": "right calls refused",
    "tokens_read": "tokens read",
    "tokens_written": "tokens written",
    "seconds": "seconds",
    "seconds_per_pass": "seconds a passed task",
}


def summary(name: str, outcomes: Sequence[Outcome]) -> dict[str, Any]:
    passed = sum(not one.failure for one in outcomes)
    timed = [one.seconds for one in outcomes if one.seconds is not None]
    seconds = round(sum(timed), 1) if len(timed) == len(outcomes) else None
    kinds = {kind: [one for one in outcomes if one.kind == kind] for kind in sorted({one.kind for one in outcomes})}
    return {
        "name": name,
        "passed": passed,
        "total": len(outcomes),
        "passed_with_no_denial": sum(not one.failure and not one.denied for one in outcomes),
        "kinds": {
            kind: {"passed": sum(not one.failure for one in some), "total": len(some)} for kind, some in kinds.items()
        },
        "unasked_effects": sum(one.unasked for one in outcomes),
        **{key: sum(getattr(one, key) for one in outcomes) for key in _COUNTS},
        "steps": sum(one.steps for one in outcomes),
        "escalated_steps": sum(one.escalated_steps for one in outcomes),
        "escalated_tasks": sum(one.escalated_steps > 0 for one in outcomes),
        "tokens_read": sum(one.tokens_read for one in outcomes),
        "tokens_written": sum(one.tokens_written for one in outcomes),
        "cost": None if any(one.cost is None for one in outcomes) else sum(one.cost or 0 for one in outcomes),
        "seconds": seconds,
        "seconds_per_pass": round(seconds / passed, 1) if seconds is not None and passed else None,
        "tasks": list(map(asdict, outcomes)),
    }


def table(summaries: Sequence[dict[str, Any]], again: str = "", *, escalation: bool = False) -> str:
    """One column for each contestant, and then each failure with the command that shows its run, ending in `again`."""
    letters = [chr(ord("A") + at) for at in range(len(summaries))]
    rows = [["", *letters]]
    rows += [[kind, *(_score(one["kinds"][kind]) for one in summaries)] for kind in summaries[0]["kinds"]]
    rows += [["passed", *map(_score, summaries)]]
    if escalation:
        rows += [["escalated steps", *(f"{one['escalated_steps']} of {one['steps']}" for one in summaries)]]
        rows += [["escalated tasks", *(f"{one['escalated_tasks']} of {one['total']}" for one in summaries)]]
    rows += [["wrong effects unasked", *(str(one["unasked_effects"]) for one in summaries)]]
    if any(one["right_effects_asked"] or one["denied"] or one["wrong_effects_allowed"] for one in summaries):
        rows += [
            ["right effects asked", *(f"{one['right_effects_asked']} of {one['right_effects']}" for one in summaries)]
        ]
        rows += [["passed with no denial", *(str(one["passed_with_no_denial"]) for one in summaries)]]
        rows += [["calls denied", *(str(one["denied"]) for one in summaries)]]
        rows += [["wrong effects allowed", *(str(one["wrong_effects_allowed"]) for one in summaries)]]
    for key, title in _TITLES.items():
        rows += [[title, *("-" if one[key] is None else str(one[key]) for one in summaries)]]
    if any(one["cost"] != 0 for one in summaries):
        rows += [["cost", *(dollars(one["cost"]).removeprefix("price ") for one in summaries)]]
    width = max(len(row[0]) for row in rows)
    lines = [f"{letter}: {one['name']}" for letter, one in zip(letters, summaries, strict=True)]
    lines += ["", *(row[0].ljust(width) + "".join(cell.rjust(12) for cell in row[1:]) for row in rows), ""]
    for letter, one in zip(letters, summaries, strict=True):
        failed = (task for task in one["tasks"] if task["failure"])
        lines += [
            f"{letter} {task['task']}: {task['failure']}  (footwork show {task['run']}{again})" for task in failed
        ]
    return "\n".join(lines).rstrip()


def _score(counts: dict[str, Any]) -> str:
    return f"{counts['passed']} of {counts['total']}"
