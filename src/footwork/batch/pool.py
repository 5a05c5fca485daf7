"""Do many jobs, a few at a time."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from typing import Any, TypeVar

from footwork.agent import Agent
from footwork.run import Run

T = TypeVar("T")

Drive = Callable[[str, str, str], Awaitable[Run]]
"""Given a run's id, task and material, starts or resumes the run, and returns it once it has ended or has to wait."""


def locally(agent: Agent[Any]) -> Drive:
    return lambda run_id, task, material: agent.arun(task, id=run_id, material=material)


async def work_through(jobs: Iterator[T], work: Callable[[T], Awaitable[None]], concurrency: int) -> None:
    """A job is drawn only when there is room for it. After an error, those under way finish, and it is raised."""
    errors: list[Exception] = []

    async def lane() -> None:
        try:
            while not errors and (job := next(jobs, None)) is not None:
                await work(job)
                await asyncio.sleep(0)  # A job that never waits must not keep Ctrl-C out.
        except Exception as error:
            errors.append(error)

    async with asyncio.TaskGroup() as lanes:
        for _ in range(concurrency):
            lanes.create_task(lane())
    if errors:
        raise errors[0]
