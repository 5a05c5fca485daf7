"""What Debian's MediaWiki cannot show: disambiguation, rate limits, faults, and the choice of edition."""

import asyncio
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from footwork import SetupError, ToolError
from footwork.toolbox import wikipedia_tool
from footwork.toolbox.wikipedia import api

OWL = {"query": {"pages": [{"ns": 0, "title": "Owl", "extract": "A bird."}]}}
MERCURY = {"pages": [{"ns": 0, "title": "Mercury", "pageprops": {"disambiguation": ""}}]}
MEANINGS = [{"ns": 0, "title": "Mercury (planet)"}, {"ns": 0, "title": "Mercury (element)"}]


def answer(body, status=200, wait=None):
    return status, wait, body if isinstance(body, str) else json.dumps(body)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append(self)
        status, wait, body = self.server.answers.pop(0)
        self.send_response(status)
        if wait is not None:
            self.send_header("Retry-After", str(wait))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *words):
        pass


@pytest.fixture
def wiki(monkeypatch):
    for name in ("LANGUAGE", "CONTACT", "URL"):
        monkeypatch.delenv(f"FOOTWORK_WIKIPEDIA_{name}", raising=False)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def ask(wiki, query, *answers, **settings):
    wiki.answers = list(answers)
    url = f"http://127.0.0.1:{wiki.server_port}/{{language}}/api.php"
    return asyncio.run(wikipedia_tool(base_url=url, **settings)(query))


@pytest.mark.parametrize(
    "queries",
    [[MERCURY | {"search": MEANINGS}], [MERCURY, {"pages": [{"ns": 0, "title": "Mercury", "links": MEANINGS}]}]],
    ids=["from the hits", "from its links"],
)
def test_a_disambiguation_page_lists_meanings(wiki, queries):
    result = ask(wiki, "Mercury", *(answer({"query": query}) for query in queries))
    assert result == "Mercury has several meanings. Look up one of: Mercury (planet); Mercury (element)"


def test_a_suggestion_is_passed_on(wiki):
    assert ask(wiki, "Owll", answer({"query": {"searchinfo": {"suggestion": "owl"}}})).endswith('Try "owl".')


@pytest.mark.parametrize("busy", [answer("Slow down", 429, wait=0), answer({"error": {"code": "maxlag"}}, wait=0)])
def test_a_busy_wiki_is_asked_again_but_not_for_ever(wiki, busy):
    assert ask(wiki, "Owl", busy, busy, answer(OWL)) == "Owl: A bird."
    with pytest.raises(ToolError, match="too busy"):
        ask(wiki, "Owl", busy, busy, busy)


@pytest.mark.parametrize(
    ("fault", "told"),
    [
        (answer("Slow down", 429, wait=60), "for 60 s.*FOOTWORK_WIKIPEDIA_CONTACT"),
        (answer("Who are you?", 403), "HTTP 403.*FOOTWORK_WIKIPEDIA_CONTACT"),
        (answer({"error": {"code": "badvalue", "info": "No such thing."}}), r"\(badvalue\): No such thing"),
        (answer("<html>Sign in to the Wi-Fi</html>"), "not a wiki's"),
    ],
)
def test_a_lasting_fault_is_told_at_once(wiki, fault, told):
    with pytest.raises(ToolError, match=told):
        ask(wiki, "Owl", fault)
    assert len(wiki.seen) == 1


@pytest.mark.parametrize(("listens", "told"), [(False, "network may be down"), (True, "did not answer in time")])
def test_offline_says_to_go_on_without_it(monkeypatch, listens, told):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        if listens:
            held.listen()
            monkeypatch.setattr(api, "REPLY_SECONDS", 0.05)
        with pytest.raises(ToolError, match=f"{told}. Go on without it"):
            asyncio.run(wikipedia_tool(base_url=f"http://127.0.0.1:{held.getsockname()[1]}")("Owl"))


@pytest.mark.parametrize(
    ("query", "setting", "edition"),
    [
        ("Owl", None, "en"),
        ("猫头鹰", None, "zh"),
        ("フクロウ", None, "ja"),
        ("Сова", None, "ru"),
        ("Owl", "de_DE", "de"),
    ],
)
def test_the_edition_follows_the_setting_or_the_script(wiki, query, setting, edition):
    ask(wiki, query, answer(OWL), language=setting)
    assert wiki.seen[0].path.startswith(f"/{edition}/api.php?")


def test_the_contact_is_sent(wiki):
    ask(wiki, "Owl", answer(OWL), contact="me@example.org")
    assert " (me@example.org) " in wiki.seen[0].headers["User-Agent"]


@pytest.mark.parametrize("settings", [{"language": "German"}, {"base_url": "wiki"}])
def test_a_wrong_setting_is_refused_at_once(settings):
    with pytest.raises(SetupError):
        wikipedia_tool(**settings)
