"""The server under load, with an instant model: many runs that stream at once, and opening a long run.

python -m benchmarks.console
"""

import asyncio
import contextlib
import json
import os
import secrets
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import httpx2
from playwright.sync_api import sync_playwright

from benchmarks.peers.server import Server

RUNS, STEPS_EACH = 200, 5
LONG_STEPS, OPENINGS = 1000, 5
TOOLS = """
from footwork import tool

@tool(approval=True)
def begin() -> str:
    return "begun"

def note(n: int) -> str:
    return f"noted {n}"
"""
OPEN_THE_RUN = """async () => {
    const start = performance.now();
    document.querySelector("nav .item").click();
    while (!document.querySelector(".answer")) await new Promise(requestAnimationFrame);
    await new Promise((painted) => setTimeout(painted));
    return performance.now() - start;
}"""


@contextlib.contextmanager
def scripted_server(notes: int, *, gated: bool = False) -> Iterator[Server]:
    """With `gated`, each run first waits for approval, so that all can be under way before any goes on."""
    replies = ["Action: begin\nAction Input: {}"] * gated
    replies += [*(f'Action: note\nAction Input: {{"n": {n}}}' for n in range(notes)), "Final Answer: done"]
    with tempfile.TemporaryDirectory() as folder:
        (script := Path(folder, "script.json")).write_text(json.dumps(replies))
        (tools := Path(folder, "tools.py")).write_text(TOOLS)
        words = ["serve", "--port", "0", "-m", f"script:{script}", "-t", tools, "--max-steps", str(len(replies))]
        command = [sys.executable, "-m", "footwork", *words, "--journal", Path(folder, "runs.db")]
        key = secrets.token_urlsafe(24)
        with subprocess.Popen(command, env=os.environ | {"FOOTWORK_TOKEN": key}, stdout=subprocess.PIPE) as child:
            try:
                if not (line := child.stdout.readline().decode()):
                    raise SystemExit("footwork serve stopped with the error above.")
                url, headers = line.split()[-1].partition("/?")[0], {"Authorization": f"Bearer {key}"}
                with httpx2.Client(base_url=url, headers=headers, timeout=None, trust_env=False) as client:
                    yield Server(url, key, client)
            finally:
                child.kill()


async def follow(client: httpx2.AsyncClient, everyone: asyncio.Barrier) -> tuple[str, list[dict], int]:
    """Start a run and read its stream, which is dropped and resumed once. Gives its id, events and count of deltas."""
    run_id = (await client.post("/api/runs", json={"task": "Take notes."})).raise_for_status().json()["id"]
    events, deltas = [], 0
    for dropped in (True, False):
        headers = {"Last-Event-ID": str(events[-1]["id"])} if events else {}
        async with client.stream("GET", f"/api/runs/{run_id}/stream", headers=headers) as response:
            if not dropped:
                await everyone.wait()
                decision = {"call_id": events[-1]["call_id"], "action": "allow"}
                (await client.post(f"/api/runs/{run_id}/decisions", json=decision)).raise_for_status()
            async for line in response.aiter_lines():
                event = json.loads(line.removeprefix("data: ")) if line.startswith("data: ") else {}
                deltas += event.get("type") == "Delta" and not dropped
                events += [event] if "id" in event else []
                if event.get("type") == "Held":
                    break
    return run_id, events, deltas


async def crowd(server: Server) -> bool:
    everyone, start = asyncio.Barrier(RUNS), time.perf_counter()
    limits = httpx2.Limits(max_connections=None, max_keepalive_connections=0)
    options = {"base_url": server.url, "headers": server.client.headers, "timeout": 300, "trust_env": False}
    async with httpx2.AsyncClient(limits=limits, **options) as client:
        followed = await asyncio.gather(*(follow(client, everyone) for _ in range(RUNS)))
    seconds = time.perf_counter() - start
    stored = [server.client.get(f"/api/runs/{run_id}/events").json() for run_id, _, _ in followed]
    whole = sum(
        events == kept and kept[-1]["status"] == "done" for (_, events, _), kept in zip(followed, stored, strict=True)
    )
    received, deltas = sum(len(events) for _, events, _ in followed), sum(count for _, _, count in followed)
    print(f"{RUNS} runs streaming at once, in {seconds:.1f} s: {whole} streams equal their journal")
    print(f"  {received:,} of {sum(map(len, stored)):,} events, {deltas:,} of {RUNS * (STEPS_EACH + 1):,} deltas")
    return whole == RUNS and deltas == RUNS * (STEPS_EACH + 1)


def long_run(server: Server) -> bool:
    run_id = server.client.post("/api/runs", json={"task": "Take notes."}).raise_for_status().json()["id"]
    server.client.get(f"/api/runs/{run_id}/stream")  # It closes when the run ends.

    def median_seconds(path: str) -> float:
        times = []
        for _ in range(OPENINGS):
            start = time.perf_counter()
            server.client.get(path).raise_for_status().json()
            times.append(time.perf_counter() - start)
        return statistics.median(times)

    steps = len(server.client.get(path := f"/api/runs/{run_id}").json()["steps"])
    opening, prompt = median_seconds(path), median_seconds(f"{path}/passes/{steps}")
    print(f"A run of {steps:,} steps opens in {opening:.2f} s, and its last prompt in {prompt:.2f} s (API, median)")
    ratio = page_to_api(server, run_id)
    return steps == LONG_STEPS and opening < 1 and ratio <= 2


def page_to_api(server: Server, run_id: str) -> float:
    """From a click on the run to the frame that shows its answer, against the bare request. They take turns."""
    api, shown = [], []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for _ in range(OPENINGS):
            page.goto(f"{server.url}/?token={server.key}")
            page.locator("nav .item").wait_for()
            start = time.perf_counter()
            server.client.get(f"/api/runs/{run_id}").raise_for_status().json()
            api.append(time.perf_counter() - start)
            shown.append(page.evaluate(OPEN_THE_RUN) / 1000)
    ratio = statistics.median(shown) / statistics.median(api)
    print(f"  In Chromium it opens in {statistics.median(shown):.2f} s, which is {ratio:.2f} times the API's time")
    return ratio


def main() -> None:
    with scripted_server(STEPS_EACH, gated=True) as server:
        nothing_lost = asyncio.run(crowd(server))
    with scripted_server(LONG_STEPS - 1) as server:
        quick = long_run(server)
    raise SystemExit(not (nothing_lost and quick))


if __name__ == "__main__":
    main()
