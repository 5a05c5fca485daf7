"""A stand-in for the Hugging Face hub on loopback, with a second server that large files redirect to."""

import contextlib
import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qs, quote, unquote, urlsplit

PAGE = 3


class Request(NamedTuple):
    server: str
    path: str
    range: str | None
    authorization: str | None


class Hub:
    def __init__(self):
        self.repos = {}  # {repo: {file name: content}}
        self.requests = []
        self.refusals = {}  # {end of a path: status}
        self.cuts = []  # How many bytes each of the next downloads sends before it breaks off.
        self.stall = False  # Whether a download that breaks off leaves its connection open.
        self.silent = False
        self.honours_ranges = True
        self.corrupts = False
        self.stalled = threading.Event()
        self.closed = threading.Event()
        self._servers = {name: self._serve(name) for name in ("hub", "storage")}

    def url(self, server="hub"):
        return f"http://127.0.0.1:{self._servers[server].server_port}"

    def downloads(self):
        return [request for request in self.requests if request.server == "storage"]

    def close(self):
        self.closed.set()
        for server in self._servers.values():
            server.shutdown()
            server.server_close()

    def _serve(self, name):
        server = ThreadingHTTPServer(("127.0.0.1", 0), type("Handler", (_Handler,), {"hub": self, "role": name}))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return server


class _Handler(BaseHTTPRequestHandler):
    hub: Hub
    role: str

    def do_GET(self):
        url = urlsplit(self.path)
        path = unquote(url.path)
        self.hub.requests.append(Request(self.role, path, self.headers["Range"], self.headers["Authorization"]))
        refusal = next((status for end, status in self.hub.refusals.items() if path.endswith(end)), None)
        with contextlib.suppress(ConnectionError):
            if self.hub.silent:
                self.hub.closed.wait()
            elif refusal:
                self._reply(refusal, b"<html>No</html>")
            elif path.startswith("/api/models/"):
                start = int(parse_qs(url.query).get("cursor", ["0"])[0])
                self._list(path.removeprefix("/api/models/").removesuffix("/tree/main"), start)
            elif self.role == "hub":
                self._reply(302, Location=self.hub.url("storage") + quote(path))
            else:
                self._send_file(*path[1:].split("/resolve/main/"))

    def _list(self, repo, start):
        if repo not in self.hub.repos:
            return self._reply(404)
        entries = [{"type": "directory", "path": "docs", "size": 0}]
        for name, content in self.hub.repos[repo].items():
            lfs = {} if name.endswith(".json") else {"lfs": {"oid": hashlib.sha256(content).hexdigest()}}
            entries.append({"type": "file", "path": name, "size": len(content), **lfs})
        # Like a mirror that passes on the original's links, this one names a server other than itself.
        link = f'<{self.hub.url("storage")}/elsewhere?recursive=true&cursor={start + PAGE}>; rel="next"'
        more = {"Link": link} if start + PAGE < len(entries) else {}
        self._reply(200, json.dumps(entries[start : start + PAGE]).encode(), **more)

    def _send_file(self, repo, name):
        content = self.hub.repos[repo][name]
        if self.hub.corrupts:
            content = content[:-1] + bytes([content[-1] ^ 1])
        ranged = self.hub.honours_ranges and self.headers["Range"]
        start = int(ranged.removeprefix("bytes=").removesuffix("-")) if ranged else 0
        cut = self.hub.cuts.pop(0) if self.hub.cuts else None
        self._reply(206 if ranged else 200, content[start:], cut)
        if cut is not None and self.hub.stall:
            self.hub.stalled.set()
            self.hub.closed.wait()

    def _reply(self, status, body=b"", cut=None, **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[:cut])

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def isolated_hub(monkeypatch, folder):
    """An empty hub, with empty caches and no token."""
    for variable in ("HUB_OFFLINE", "HUB_CACHE", "TOKEN", "HUB_DOWNLOAD_TIMEOUT", "HUB_DISABLE_IMPLICIT_TOKEN"):
        monkeypatch.delenv(f"HF_{variable}", raising=False)
    monkeypatch.setattr("huggingface_hub.constants.HF_TOKEN_PATH", str(folder / "no-token"))
    with contextlib.closing(Hub()) as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.url())
        monkeypatch.setenv("HF_HOME", str(folder / "huggingface"))
        monkeypatch.setenv("FOOTWORK_CACHE", str(folder / "cache"))
        yield hub
