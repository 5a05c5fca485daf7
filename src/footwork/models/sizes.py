"""How large a model is, and what that says of it."""

import re

GOOD_AT_CALLS_FROM = {"qwen3": 3.5e9}
"""By architecture, the size from which its maker's published scores for function calling match a large model's."""


def parameters_in(label: object) -> float:
    """From a server's label, such as "1.7B" or "30B-A3B". 0 if it is no such label."""
    size = re.match(r"(\d+(?:\.\d+)?) ?([MBT])\b", str(label))
    return float(size[1]) * {"M": 1e6, "B": 1e9, "T": 1e12}[size[2]] if size else 0


def is_small(parameters: float) -> bool:
    return 0 < parameters < 5e9


def is_good_at_calls(architecture: object, parameters: float) -> bool:
    return is_small(parameters) and parameters >= GOOD_AT_CALLS_FROM.get(str(architecture), float("inf"))
