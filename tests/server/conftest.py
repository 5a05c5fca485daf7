"""A real `footwork serve`, in a process of its own."""

import os
import subprocess
import sys

import httpx2
import pytest
from support import eventually, script

TOKEN = "test-token"


class Server:
    """`link` opens the console, and `http` is a client that sends the token."""

    token = TOKEN

    def __init__(self, folder, words, env):
        self.folder, self.words, self.port = folder, words, 0
        self._env = os.environ | {"FOOTWORK_TOKEN": TOKEN, "PYTHONIOENCODING": "utf-8"} | env
        self.start()

    def start(self):
        command = [sys.executable, "-m", "footwork", "serve", "--port", str(self.port), *map(str, self.words)]
        self.process = subprocess.Popen(command, cwd=self.folder, env=self._env, stdout=subprocess.PIPE, text=True)
        try:
            self._connect()
        except BaseException:  # Also a timeout or Ctrl-C. No fixture knows of this process yet.
            self._kill()
            raise

    def _connect(self):
        line = self.process.stdout.readline()
        assert line, "the server did not start"
        self.link = line.split()[-1]
        self.url, self.token = self.link.split("/?token=")
        self.port = int(self.url.rpartition(":")[2])
        headers = {"Authorization": f"Bearer {self.token}"}
        self.http = httpx2.Client(base_url=self.url, headers=headers, timeout=120, trust_env=False)

    def stop(self):
        self.http.close()
        self._kill()

    def _kill(self):
        with self.process:
            self.process.kill()

    def restart(self):
        """Kills it, and starts it again on the same port."""
        self.stop()
        self.start()

    def get(self, path, **params):
        return self._json(self.http.get(f"/api{path}", params=params))

    def post(self, path, **body):
        return self._json(self.http.post(f"/api{path}", json=body))

    def settled(self, run):
        """The run, once it has ended or waits."""
        return eventually(lambda: (now := self.get(f"/runs/{run['id']}"))["status"] != "running" and now)

    def run(self, task="Do it.", **more):
        return self.settled(self.post("/runs", task=task, **more))

    def act(self, run, verb, **body):
        """Posts to one of the run's routes, such as "replies", and returns the run that comes of it."""
        return self.settled(self.post(f"/runs/{run['id']}/{verb}", **body))

    @staticmethod
    def _json(response):
        assert response.is_success, response.text
        return response.json()


@pytest.fixture
def serve(tmp_path):
    """`serve(*replies, tools=SOURCE, flags=[...])` starts a server in `tmp_path` whose model gives those replies."""
    servers = []

    def start(*replies, tools="", flags=(), model=None, env=None):
        if tools:
            (tmp_path / "tools.py").write_text(tools, encoding="utf-8")
        words = ["-m", model or script(tmp_path, *replies), *(["-t", "tools.py"] if tools else []), *flags]
        servers.append(Server(tmp_path, words, env or {}))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()
