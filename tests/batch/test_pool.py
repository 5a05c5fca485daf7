import asyncio
import io
from collections import Counter

import pytest
from support import final

from footwork import Agent
from footwork.batch.ledger import Job, Outcome
from footwork.batch.pool import work_through
from footwork.batch.progress import Progress
from footwork.core.model import Delta
from footwork.core.model import Progress as Reading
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
    progress, job = Progress(Trace(io.StringIO())), Job(2, "go", Outcome("id"))
    progress.begin(Counter(done=48, todo=52))
    for replies in ([final()], []):
        progress.add(job, Agent(Scripted(replies)).run("go"))
    assert progress.text(seconds=4) == "[##########----------] 50/100 in 0:00:04, 0:01:40 left, 1 failed"


def test_a_long_read_is_shown_until_the_next_event():
    progress = Progress(Trace(io.StringIO()))
    progress.watch(Delta("", progress=Reading(32, 1400, 60)))
    assert "32 of 1,400" in progress.text(seconds=4)
    progress.watch(Delta("Hello"))
    assert "1,400" not in progress.text(seconds=4)
