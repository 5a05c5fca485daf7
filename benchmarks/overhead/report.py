"""The table of figures, and how Footwork stands against its target."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import median, quantiles

TARGET = 0.5
"""Of the fastest peer's time."""


@dataclass
class Figures:
    """One contestant's seconds, with an entry for each process's start and for each later run."""

    version: str
    steps: list[float] = field(default_factory=list)
    cpu: list[float] = field(default_factory=list)
    starts: list[float] = field(default_factory=list)


def report(figures: Mapping[str, Figures], peers: Sequence[str]) -> str:
    lines = ["", f"{'':15}{'version':13}{'a step, ms':22}{'its CPU time, ms':22}start to end of first run, s"]
    for name, one in figures.items():
        times = f"{_spread(one.steps, 1000):22}{_spread(one.cpu, 1000):22}{_spread(one.starts, 1)}"
        lines.append(f"{name:15}{one.version:13}{times}")
    step = _verdict("A step", {name: median(one.steps) for name, one in figures.items()}, peers)
    start = _verdict("A first run", {name: median(one.starts) for name, one in figures.items()}, peers)
    return "\n".join([*lines, "", step, start])


def _spread(seconds: list[float], scale: int) -> str:
    low, middle, high = quantiles(seconds, method="inclusive") if len(seconds) > 1 else seconds * 3
    return f"{middle * scale:.2f} ({low * scale:.2f}-{high * scale:.2f})"


def _verdict(measure: str, seconds: Mapping[str, float], peers: Sequence[str]) -> str:
    fastest = min(peers, key=seconds.__getitem__)
    ratio = seconds["footwork"] / seconds[fastest]
    verdict = "met" if ratio <= TARGET else "missed"
    return f"{measure} takes Footwork {ratio:.2f} of the fastest peer's time ({fastest}). Target {TARGET}: {verdict}."
