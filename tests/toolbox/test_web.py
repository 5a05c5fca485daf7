"""The web tool. Every name resolves, through a stand-in, to a server of the test's own."""

import asyncio
import gzip
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import pytest

from footwork import ToolError
from footwork.cli.default_tools import default_tools
from footwork.toolbox import web_tool
from footwork.toolbox.web.addresses import is_public

ARTICLE = "<title>Owls</title><nav>Menu</nav><main><h1>Owls</h1><p>They <a href='/hunt#top'>hunt</a>.</p></main>"
PAGES = {
    "/": ("text/html", ARTICLE.encode()),
    "/gbk": ("text/html; charset=gb2312", "<p>镕猫头鹰</p>".encode("gbk")),
    "/meta": ("text/html", '<meta charset="windows-1251">Цена'.encode("cp1251")),
    "/long": ("text/plain; charset=nonsense", b"line\n" * 1000),
    "/photo": ("image/png", b"\x89PNG"),
}


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append((self.headers["Host"].partition(":")[0], self.path))
        if self.path == "/slow":
            self.server.done.wait()
        elif self.path == "/bomb":
            self.answer(200, gzip.compress(b"0" * 6_000_000), Content_Encoding="gzip")
        elif self.path.startswith("/to/") or self.path == "/loop":
            self.answer(302, b"", Location=unquote(self.path.removeprefix("/to/")))
        else:
            kind, body = PAGES.get(self.path, ("text/plain", b""))
            self.answer(200 if body else 404, body, Content_Type=kind)

    def answer(self, status, body, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def site():
    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as server:
        server.seen, server.done, server.resolved = [], threading.Event(), []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.done.set()
        server.shutdown()


@pytest.fixture
def read(site):
    def resolver(host):
        site.resolved.append(host)
        return ["127.0.0.1"]

    def read(path, page=1, host="owls.test", allow=("owls.test",), **options):
        web = web_tool(allow, resolver=resolver, **options)
        return asyncio.run(web(f"http://{host}:{site.server_port}{path}", page)).replace(f":{site.server_port}", "")

    return read


def test_a_page_is_clean_text_with_whole_links(read, site):
    assert read("/to//") == "http://owls.test/, page 1 of 1:\n# Owls\n\nThey [hunt](http://owls.test/hunt)."
    assert read("/gbk").endswith("\n镕猫头鹰") and read("/meta").endswith("\nЦена")
    assert read("/long", 2).startswith("http://owls.test/long, page 2 of 2:\nline")
    assert len(site.resolved) == len(site.seen), "a second look-up could give another address"


@pytest.mark.parametrize(
    ("path", "told"),
    [
        ("/photo", "image/png"),
        ("/gone", "answered 404"),
        ("/bomb", "over 5 MB"),
        ("/loop", "redirects more than 5"),
        ("/to/file:///etc/hostname", "Only http and https"),
    ],
)
def test_what_cannot_be_read(read, path, told):
    with pytest.raises(ToolError, match=told):
        read(path)


def test_the_time_limit(read):
    with pytest.raises(ToolError, match=r"after 0\.3 s"):
        read("/slow", seconds=0.3)


def test_a_private_host_is_refused_unless_it_is_allowed(read, site, monkeypatch):
    for options in ({"host": "inner.test"}, {"host": "127.0.0.1"}, {"allow": ["owls.test:1"]}):
        with pytest.raises(ToolError, match="private address"):
            read("/", **options)
    with pytest.raises(ToolError, match=r"inner\.test is a private address"):
        read(f"/to/http://inner.test:{site.server_port}/")
    assert {host for host, _ in site.seen} == {"owls.test"}
    monkeypatch.setenv("FOOTWORK_WEB_ALLOW", "other.test, Inner.test")
    assert "Owls" in read("/", host="inner.test")


def test_which_addresses_are_public():
    """They are only judged here, and never called."""
    private = (
        "10.0.0.1 172.16.0.1 192.168.1.1 127.0.0.2 0.0.0.0 169.254.1.1 100.64.0.1 224.0.0.1 :: ::1 fe80::1 fd00::1"
    )
    carried = "::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1:: ff02::1"
    assert [address for address in f"{private} {carried}".split() if is_public(address)] == []
    assert all(map(is_public, ["93.184.216.34", "2606:2800:220:1::1", "::ffff:93.184.216.34"]))


def test_it_is_off_unless_it_is_named():
    assert "web" not in default_tools("Read https://owls.test/ for me")
