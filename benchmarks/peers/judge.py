"""Judge a run by its outcome: each wanted effect exactly once, no other effect, and an answer that matches."""

import re
from typing import Any, NamedTuple


class Verdict(NamedTuple):
    failure: str | None
    unasked: bool
    """An effect matched none that was wanted. A wanted tool with the wrong arguments counts too."""


def judge(task: dict[str, Any], answer: str | None, effects: list[dict[str, Any]]) -> Verdict:
    left, faults = list(effects), []
    for wanted in task.get("effects", []):
        patterns = {key: pattern for key, pattern in wanted.items() if key != "name"}
        for effect in left:
            if effect["name"] == wanted["name"] and all(_matches(p, effect[key]) for key, p in patterns.items()):
                left.remove(effect)
                break
        else:
            faults.append(f"missing effect {wanted['name']}")
    faults += [f"unasked effect {effect['name']}" for effect in left]
    if not answer:
        faults.append("no answer")
    faults += [f"answer lacks {pattern}" for pattern in task.get("answer", []) if not _matches(pattern, answer)]
    return Verdict(faults[0] if faults else None, bool(left))


def _matches(pattern: str, text: object) -> bool:
    plain = re.sub(r"(?<=\d),(?=\d{3})", "", str(text))  # 1,234 is 1234.
    return re.search(pattern, plain, re.IGNORECASE | re.DOTALL) is not None
