"""How throughput grows with workers: python -m benchmarks.workers

It needs `temporal` on PATH, and in FOOTWORK_TEST_POSTGRES the URL of a user who may create databases. It starts a
Temporal server, makes a database, and removes both. Each worker is a process, and its model takes 200 ms a reply.
"""

import argparse
import asyncio
import contextlib
import multiprocessing
import os
import shutil
import socket
import subprocess
import sys
import time
import uuid
from urllib.parse import urlsplit

import psycopg

from footwork import Agent, cluster
from footwork.cluster.agents import Agents
from footwork.cluster.worker import Worker
from footwork.core.tools import by_name
from footwork.journal import open_journal
from footwork.journal.postgres import open_queue
from footwork.models import Scripted

REPLY_SECONDS = 0.2
REPLIES = [*(f"Action: note\nAction Input: {n}" for n in range(4)), "Final Answer: done"]


class Slow(Scripted):
    async def reply(self, request, emit):
        await asyncio.sleep(REPLY_SECONDS)
        return await super().reply(request, emit)


def note(text: str) -> str:
    """Take a note."""
    return text


def work(address, url, concurrency, ready):
    async def serve():
        journal = open_journal(url)
        queue = await open_queue(journal, address)
        agents = Agents(journal, Slow(REPLIES), by_name([note]), {})
        ready.set()
        await Worker(queue, agents, concurrency, lambda *_: None).serve()

    asyncio.run(serve())


@contextlib.contextmanager
def temporal():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{(port := probe.getsockname()[1])}"
    start = ["temporal", "server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", str(port)]
    ready = ["temporal", "operator", "namespace", "describe", "-n", "default", "--address", address]
    with subprocess.Popen(start, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while subprocess.run(ready, capture_output=True).returncode:
                if server.poll() is not None:
                    sys.exit("`temporal server start-dev` did not start. Run it to see why.")
            yield address
        finally:
            server.kill()


@contextlib.contextmanager
def database(server):
    name = f"footwork_benchmark_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"create database {name}")
        try:
            yield urlsplit(server)._replace(path=f"/{name}").geturl()
        finally:
            ours = f"datname = '{name}' and usename = current_user"
            connection.execute(f"select pg_terminate_backend(pid) from pg_stat_activity where {ours}")
            connection.execute(f"drop database {name}")


@contextlib.contextmanager
def workers(count, *arguments):
    spawn = multiprocessing.get_context("spawn")
    signs = [spawn.Event() for _ in range(count)]
    processes = [spawn.Process(target=work, args=(*arguments, sign)) for sign in signs]
    with contextlib.ExitStack() as stack:
        for process in processes:
            process.start()
            stack.callback(process.kill)
        if not all(sign.wait(120) for sign in signs):
            sys.exit("A worker did not start.")
        yield


async def throughput(address, url, slots, rounds):
    """Tasks a second, from the first sent to the last answered, with twice as many on the cluster as it can work on."""
    drive = (await cluster.connect(address, Agent(Slow(REPLIES), [note], journal=url))).run

    async def lane(tasks):
        for _ in range(tasks):
            run = await drive(uuid.uuid4().hex, "Take four notes.")
            assert run.status == "done", run

    await asyncio.gather(*(lane(1) for _ in range(2 * slots)))  # Each worker's first run pays for its imports.
    began = time.perf_counter()
    await asyncio.gather(*(lane(rounds) for _ in range(2 * slots)))
    return 2 * slots * rounds / (time.perf_counter() - began)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--concurrency", type=int, default=2, help="runs at once on each worker")
    parser.add_argument("--rounds", type=int, default=10, help="pairs of tasks for each of those places")
    options = parser.parse_args()
    if not (server := os.environ.get("FOOTWORK_TEST_POSTGRES")) or not shutil.which("temporal"):
        sys.exit("Set FOOTWORK_TEST_POSTGRES to what .ci/postgres prints, and add what .ci/temporal prints to PATH.")
    rates = {}
    print(f"| Workers | Tasks | Tasks a second | Of the model's limit | Load on {os.cpu_count()} cores |")
    print("| ---: " * 5 + "|")
    with temporal() as address:
        for count in (1, 4):
            slots = count * options.concurrency
            with database(server) as url, workers(count, address, url, options.concurrency):
                rates[count] = rate = asyncio.run(throughput(address, url, slots, options.rounds))
            share = rate * len(REPLIES) * REPLY_SECONDS / slots
            print(f"| {count} | {2 * slots * options.rounds} | {rate:.2f} | {share:.0%} | {os.getloadavg()[0]:.1f} |")
    print(f"\nFour workers give {rates[4] / rates[1]:.2f} times the throughput of one.")


if __name__ == "__main__":
    main()
