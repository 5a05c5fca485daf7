"""Telling the user, on standard error, how a long wait is going."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from footwork._support.terminal import error_stream
from footwork.core.text import duration

Report = Callable[[int], None]
"""Takes the number of bytes done so far."""

_WORTH_SHOWING = 5_000_000
_PLAIN_LINES = 4


def say(line: str) -> None:
    print(line, file=error_stream(), flush=True)


def size(count: int) -> str:
    """A number of bytes as a person would write it."""
    if count >= 1e9:
        return f"{count / 1e9:.1f} GB"
    return f"{count / 1e6:.0f} MB" if count >= 1e6 else f"{count / 1e3:.0f} kB"


@contextmanager
def steps_shown(label: str, total: int, start: int) -> Iterator[Callable[[int, str], None]]:
    """For work in `total` slow steps. The function takes the number that are done, and a remark."""
    from rich.console import Console

    began = printed = time.monotonic()
    console = Console(file=error_stream())
    say(f"{label}, from step {start} of {total}" if start else label)

    def report(done: int, remark: str) -> None:
        nonlocal printed
        left = (time.monotonic() - began) / (done - start) * (total - done)
        line = ", ".join(filter(None, [f"  {done} of {total}", remark, f"{duration(left)} left"]))
        status.update(line)
        if not console.is_terminal and time.monotonic() - printed >= 60:
            printed = time.monotonic()
            say(line)

    with console.status("") as status:
        yield report


def progress(label: str, total: int, done: int = 0) -> AbstractContextManager[Report]:
    """A bar on a terminal, a few plain lines elsewhere, and nothing for work that is over at once."""
    if total < _WORTH_SHOWING:
        return _silent()
    say(f"{label} ({size(total)}{f', resuming at {size(done)}' if done else ''})")
    return _bar(total, done) if error_stream().isatty() else _lines(total, done)


@contextmanager
def _silent() -> Iterator[Report]:
    yield lambda done: None


@contextmanager
def _lines(total: int, start: int) -> Iterator[Report]:
    printed = start * _PLAIN_LINES // total

    def report(done: int) -> None:
        nonlocal printed
        if (due := done * _PLAIN_LINES // total) > printed:
            printed = due
            say(f"  {size(done)} of {size(total)}")

    yield report


@contextmanager
def _bar(total: int, start: int) -> Iterator[Report]:
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn, TransferSpeedColumn

    columns = BarColumn(), DownloadColumn(), TransferSpeedColumn(), TimeRemainingColumn()
    with Progress(
        *columns, console=Console(file=error_stream()), transient=True, redirect_stdout=False, redirect_stderr=False
    ) as bar:
        task = bar.add_task("", total=total, completed=start)
        yield lambda done: bar.update(task, completed=done)
