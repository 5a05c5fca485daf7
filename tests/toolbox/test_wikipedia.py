"""The wikipedia tool against Debian's MediaWiki. The pages were written for these tests."""

import asyncio
import os
import re
import shutil
import subprocess
from pathlib import Path
from xml.sax.saxutils import escape

import pytest
from support import act, eventually, final, require, script

from footwork import ToolError
from footwork.toolbox import wikipedia, wikipedia_tool

MEDIAWIKI = Path("/usr/share/mediawiki")
PAGES = {
    "Owl": "An '''owl''' ( ) is a bird that hunts at night.\n\n== Diet ==\nMice.",
    "Barn owl": "The barn owl is a pale owl. No owl is more widespread than this owl.",
    "Snowy owl": "The snowy owl lives on the tundra.",
    "Strigiformes": "#REDIRECT [[Owl]]",
    "Bocchi the Rock!": "'''Bocchi the Rock!''' is a manga about a shy guitarist.",
    "Kessoku Band": "The band in Bocchi the Rock. Bocchi plays rock in it, and Bocchi writes its rock songs.",
    "C": "C is a letter.",
    "Heron": "== Habits ==\nHerons wade.",
    "Tide table": "{|\n| High || Low\n|}",
    "River": " ".join(f"Bend number {number} turns east." for number in range(200)),
    "Talk:Owl": "Chatter.",
    "貓頭鷹": "貓頭鷹是夜間活動的鸟类。",
    "长江": "长江向东流入大海。" * 100,
}
# One wiki serves all tests. Its language is Chinese, which has variants and does English pages no harm.
SETTINGS = """
$wgLanguageCode = 'zh';
$wgServer = 'http://127.0.0.1';
$wgCacheDirectory = __DIR__ . '/cache';
$wgJobRunRate = 0;
$wgPingback = false;
wfLoadExtension( 'TextExtracts' );
"""


def dump():
    page = (
        "<page><title>{}</title><revision><timestamp>2026-01-01T00:00:00Z</timestamp><text>{}</text></revision></page>"
    )
    return (
        f"<mediawiki>{''.join(page.format(escape(title), escape(text)) for title, text in PAGES.items())}</mediawiki>"
    )


@pytest.fixture(scope="session")
def wiki(tmp_path_factory):
    require(shutil.which("php") and MEDIAWIKI.is_dir(), "needs Debian's mediawiki; run .ci/mediawiki")
    home = tmp_path_factory.mktemp("wiki")
    settings, log = home / "LocalSettings.php", home / "server.log"
    env = os.environ | {"MW_CONFIG_FILE": str(settings), "TMPDIR": str(home)}

    def maintain(name, *words, stdin=""):
        command = ["php", MEDIAWIKI / "maintenance" / name, *words]
        done = subprocess.run(command, env=env, input=stdin, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stdout + done.stderr

    places = [f"--dbpath={home}", f"--confpath={home}", "--scriptpath="]
    maintain("install.php", "--dbtype=sqlite", *places, "--pass=only-for-these-tests", "Samples", "Admin")
    settings.write_text(settings.read_text(encoding="utf-8") + SETTINGS, encoding="utf-8")
    maintain("importDump.php", stdin=dump())
    with log.open("w") as output:
        server = subprocess.Popen(["php", "-S", "127.0.0.1:0", "-t", MEDIAWIKI], env=env, stdout=output, stderr=output)
    try:
        yield eventually(lambda: re.search(r"http://127\.0\.0\.1:\d+", log.read_text()))[0] + "/api.php"
    finally:
        server.terminate()
        server.wait()


@pytest.fixture
def ask(wiki):
    return lambda query, **settings: asyncio.run(wikipedia_tool(base_url=wiki, **settings)(query))


def test_an_exact_title_comes_first_with_its_introduction_and_then_other_titles(ask):
    summary, others = ask("owl").split("\nOther pages: ")
    assert summary == "Owl: An owl is a bird that hunts at night."
    assert sorted(others.split("; ")) == ["Barn owl", "Snowy owl"]


@pytest.mark.parametrize("query", ["Bocchi the Rock!", "bocchi the rock!", " 'Bocchi the  Rock!'\n"])
def test_case_and_quotes_do_not_hide_a_title(ask, query):
    assert ask(query).startswith("Bocchi the Rock!: Bocchi the Rock! is a manga about a shy guitarist.")


def test_words_that_are_no_title_are_searched_for(ask):
    assert ask("lives tundra") == "Snowy owl: The snowy owl lives on the tundra."


def test_a_redirect_is_followed_and_named(ask):
    assert ask("Strigiformes") == "Owl (redirected from Strigiformes): An owl is a bird that hunts at night."


@pytest.mark.parametrize("query", ["Xylophone", "Talk:Owl", "Special:Version", "Heron|Xylophone", "wikt:zebra", "???"])
def test_no_hits_is_a_result(ask, query):
    assert ask(query) == f'No page found for "{query}". Try a name alone, or other words.'


def test_a_hash_is_not_read_as_a_section(ask):
    assert ask("Heron#Xylophone").startswith("No page found")


def test_pages_without_an_introduction(ask):
    assert ask("Heron") == "Heron: Herons wade."
    assert ask("Tide table") == "Tide table: (This page has no summary.)"


@pytest.mark.parametrize(("title", "ending"), [("River", "turns east."), ("长江", "流入大海。")])
def test_a_long_summary_ends_with_a_whole_sentence(ask, title, ending):
    result = ask(title)
    assert result.endswith(ending)
    assert 450 < len(result.encode()) < 620


@pytest.mark.parametrize(
    ("query", "language", "result"),
    [
        ("猫头鹰", None, "猫头鹰: 猫头鹰是夜间活动的鸟类。"),
        ("《貓頭鷹》", None, "貓頭鷹: 貓頭鷹是夜間活動的鳥類。"),
        ("猫头鹰", "zh-TW", "貓頭鷹: 貓頭鷹是夜間活動的鳥類。"),
        ("貓頭鷹", "zh-hans", "猫头鹰: 猫头鹰是夜间活动的鸟类。"),
    ],
)
def test_chinese_is_found_in_either_script_and_shown_in_one(ask, query, language, result):
    assert ask(query, language=language) == result


def test_an_address_that_is_not_the_api(wiki, monkeypatch):
    monkeypatch.setenv("FOOTWORK_WIKIPEDIA_URL", wiki.replace("api.php", "absent.php"))
    with pytest.raises(ToolError, match="HTTP 404"):
        asyncio.run(wikipedia("Owl"))


def test_an_agent_uses_it_from_the_command_line(wiki, footwork, tmp_path):
    model = script(tmp_path, act("wikipedia", query="Snowy owl"), final())
    done = footwork("run", "Where does it live?", "-m", model, "-t", "wikipedia", env={"FOOTWORK_WIKIPEDIA_URL": wiki})
    assert done.returncode == 0, done.stderr
    assert "lives on the tundra" in done.stdout + done.stderr
