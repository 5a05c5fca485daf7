"""How large a model is, and what that says of it."""

import re

GOOD_AT_CALLS_FROM = {"qwen3": 3.5e9}
"""By architecture, the size from which its maker's published scores for function calling match a large model's."""


def parameters_in(label: object) -> float:
    """From a server's label, such as "1.7B" or "30B-A3B". 0 if it is no such label."""
    size = re.match(r"(\d+(?:\.\d+)?) ?([MBT])\b", str(label))
    return float(size[1]) * {"M": 1e6, "B": 1e9, "T": 1e12}[size[2]] if size else 0


def parameters_named(name: str) -> float:
    """The size that a model's name states, as "Qwen/Qwen2.5-1.5B" and "llama3.2:3b" do. 0 if it states none."""
    sizes = map(parameters_in, re.split(r"[-_/:]", name.upper()))
    return next((size for size in sizes if size >= 1e8), 0)  # The 1M of "Instruct-1M" is a context.


def is_small(parameters: float) -> bool:
    return 0 < parameters < 5e9


def is_good_at_calls(architecture: object, parameters: float) -> bool:
    return is_small(parameters) and parameters >= GOOD_AT_CALLS_FROM.get(str(architecture), float("inf"))
