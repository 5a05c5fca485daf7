import asyncio
import io

import pytest
from support import final

from footwork import Agent
from footwork.batch.ledger import Job, Outcome
from footwork.batch.pool import work_through
from footwork.batch.progress import Progress
from footwork.models import Scripted
from footwork.views.trace import Trace


def test_a_slow_job_holds_up_one_lane_and_no_job_is_drawn_early():
    drawn, finished, ahead = [], [], []

    async def work(job):
        ahead.append(len(drawn) - len(finished))
        await asyncio.sleep(0)
        while job == 0 and len(finished) < 49:
            await asyncio.sleep(0)
        finished.append(job)

    asyncio.run(work_through((drawn.append(job) or job for job in range(50)), work, 3))
    assert (max(ahead), finished[-1], sorted(finished)) == (3, 0, list(range(50)))


def test_an_error_lets_the_jobs_under_way_finish():
    finished = []

    async def work(job):
        if job == 2:
            raise OSError("full")
        await asyncio.sleep(0.01)
        finished.append(job)

    with pytest.raises(OSError, match="full"):
        asyncio.run(work_through(iter(range(50)), work, 3))
    assert sorted(finished) == [0, 1]


def test_the_time_left_goes_by_this_sitting_alone():
    progress, job = Progress(Trace(io.StringIO()), total=100, finished=48), Job(2, "go", Outcome("id"))
    for replies in ([final()], []):
        progress.add(job, Agent(Scripted(replies)).run("go"))
    assert progress.text(seconds=4) == "[##########----------] 50/100, 0:01:40 left, 1 failed"
