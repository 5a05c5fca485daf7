"""Turn an exported run into a regression test."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from footwork.core.tools import by_name
from footwork.runtime.replay import replay
from footwork.views.export import read_export

__all__ = ["assert_replays"]


def assert_replays(
    path: str | os.PathLike[str], tools: Iterable[Callable[..., Any]] | None = None, *, instructions: str | None = None
) -> None:
    """Fail at the first point where today's code differs from the run that `footwork export` wrote to `path`.

    Pass the agent's `tools` and `instructions` to have those checked too. No model is asked and no tool runs.
    """
    __tracebackhide__ = True
    specs = None if tools is None else {name: made.spec for name, made in by_name(tools).items()}
    if difference := replay(read_export(Path(path)), specs, instructions):
        raise AssertionError(f"{path} no longer replays. {difference}")
