"""A real Temporal server, a real PostgreSQL journal, and workers that are real processes."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import postgres
import pytest
from support import eventually, require

from footwork.journal import open_journal

postgres_url = postgres.postgres_url

LEASE_SECONDS = 4
TOOLS = '''
import os, time
from pathlib import Path
from footwork import Context, tool

def _effect(context):
    """It leaves a line each time that it starts, and stays under way while a file is named after its process."""
    with open("effects.txt", "a") as file:
        file.write(f"{context.run_id} {os.getpid()}\\n")
    while Path(f"hold-{os.getpid()}").exists():
        Path(f"holding-{os.getpid()}").touch()
        time.sleep(0.02)
    return "机密 result"

def pay(context: Context):
    return _effect(context)

@tool(approval=True)
def refund(context: Context):
    return _effect(context)

@tool(read_only=True)
def look():
    while Path(f"gaze-{os.getpid()}").exists():
        Path(f"gazing-{os.getpid()}").touch()
        time.sleep(0.02)
    return os.getcwd()
'''


@pytest.fixture(scope="session")
def temporal():
    """The address of a server."""
    require(shutil.which("temporal"), "needs the Temporal CLI; add the folder that `bash .ci/temporal` prints to PATH")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    start = ["temporal", "server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", str(port)]
    ready = ["temporal", "operator", "namespace", "describe", "-n", "default", "--address", f"127.0.0.1:{port}"]
    with subprocess.Popen(start, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            eventually(lambda: subprocess.run(ready, capture_output=True).returncode == 0)
            yield f"127.0.0.1:{port}"
        finally:
            server.kill()


class Site:
    """One cluster, whose runs work in `folder`."""

    def __init__(self, address, url, folder):
        self.address, self.url, self.folder = address, url, folder
        self.journal, self._processes = open_journal(url), []
        postgres.execute(url, f"update footwork.journal set lease_seconds = {LEASE_SECONDS}")
        (folder / "shop.py").write_text(TOOLS, encoding="utf-8")

    def start(self, *words, cwd=None):
        """The process has its output in the file `.log`."""
        log = self.folder / f"{words[0]}-{len(self._processes)}.log"
        with log.open("wb") as file:
            command = [sys.executable, "-m", "footwork", *map(str, words)]
            process = subprocess.Popen(
                command, cwd=cwd or self.folder, stdin=subprocess.DEVNULL, stdout=file, stderr=file
            )
        process.log = log
        self._processes.append(process)
        return process

    def workers(self, count, *words):
        """They start elsewhere, as on another machine."""
        started = [
            self.start("worker", "--cluster", self.address, *words, cwd=self.folder.parent) for _ in range(count)
        ]
        for one in started:
            eventually(lambda one=one: b"runs at once" in one.log.read_bytes() or one.poll() is not None)
            assert one.poll() is None, one.log.read_text()
        return started

    def effects(self):
        """The run and the process of each start."""
        with contextlib.suppress(FileNotFoundError):
            return [
                (run, int(pid))
                for run, pid in map(str.split, Path(self.folder, "effects.txt").read_text().splitlines())
            ]
        return []

    def close(self):
        for process in self._processes:
            process.kill()
            process.wait()


@pytest.fixture
def site(temporal, postgres_url, tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("TEMPORAL_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("TEMPORAL_CONFIG_FILE", str(tmp_path / "temporal.toml"))  # Never the user's own cluster.
    monkeypatch.setenv("FOOTWORK_JOURNAL", postgres_url)
    monkeypatch.chdir(tmp_path)
    with contextlib.closing(Site(temporal, postgres_url, tmp_path)) as made:
        yield made
