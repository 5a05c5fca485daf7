"""The console in real Chromium."""

import os
import shutil

import postgres
import pytest
from playwright.sync_api import expect, sync_playwright
from support import require

from footwork.journal import open_journal

expect.set_options(timeout=30_000)

TOOLS = '''
import time
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from footwork import tool


@tool(read_only=True)
def echo(text: str) -> str:
    """Say it again."""
    return text


@tool(approval=True)
def refund(order: str, amount: int, note: str = "none") -> str:
    """Refund an order."""
    return f"Refunded {amount} on {order}, note {note}."


@tool(approval=True)
def notify(text: str, cc: list[str] = ["boss"], sign: str | None = "Ann", tag: str | int = "", meta: dict = {}) -> str:
    """Send a notice."""
    return repr((text, cc, sign, tag, meta))


def wait_for(name: str) -> str:
    """Wait until a file is there."""
    while not Path(name).exists():
        time.sleep(0.02)
    return f"{name} is there"


class Guest(BaseModel):
    name: str
    age: int | None = None


@tool(read_only=True)
def book(room: Literal["single", "double"], nights: int, guests: list[Guest], breakfast: bool = False) -> str:
    """Book a room.

    Args:
        nights: How long the stay is.
    """
    return f"{room} {nights} {[(guest.name, guest.age) for guest in guests]} {breakfast}"


TOOLS = [echo, refund, notify, wait_for, book]
'''


@pytest.fixture(scope="module")  # No wider: Playwright keeps an event loop running in the tests' thread.
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    require(path, "needs Chromium; on Debian, run .ci/chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def serve(serve, request):
    """Serves from PostgreSQL where there is one, as the other server tests use SQLite. A test may name its journal."""
    usual = "postgres" if os.environ.get("FOOTWORK_TEST_POSTGRES") else "sqlite"
    journal = []
    if getattr(request, "param", usual) == "postgres":
        url = request.getfixturevalue("postgres_url")
        open_journal(url)
        postgres.execute(url, "update footwork.journal set lease_seconds = 5")  # For which a killed server keeps a run.
        journal = ["--journal", url]

    def start(*replies, flags=(), **options):
        return serve(*replies, flags=[*flags, *journal], **options)

    return start


@pytest.fixture
def console(chromium):
    """`console(server, run)` opens the printed link. A script error, a blocked source or an outside request fails."""
    contexts, faults = [], []

    def open_page(server, run=None, *, width=1280, height=800, **options):
        options = {"locale": "en-US", "viewport": {"width": width, "height": height}} | options
        contexts.append(chromium.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
        page.on("request", lambda request: request.url.startswith(server.url) or faults.append(request.url))
        page.goto(server.link + (f"#/runs/{run['id']}" if run else ""))
        expect(page.locator("main h1")).to_be_visible()
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def box(page, name):
    return page.get_by_role("textbox", name=name)


def choose(page, name):
    page.get_by_role("radio", name=name).check()


def step(page, number):
    return page.locator(f"[data-mark=step-{number}]")


def status(page):
    return page.locator("main .facts .status")


def start(page, task, button="Start"):
    box(page, "What should be done?").fill(task)
    press(page, button)
