"""The examples in the docs run, and their links lead somewhere. Each page's examples get one new folder.

A block with `title="NAME"` is added to the file NAME. The other `python` blocks of a page make one program. A `console`
block is a terminal session: its `$` commands are run, and the rest must be what they show, with `...` for any text.
"""

import contextlib
import functools
import importlib
import inspect
import os
import re
import subprocess
import sys
from pathlib import Path

import griffe
import pytest
from standins import tiny_llama
from support import TINY, final, script

from footwork import Tool

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md")]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path):
    program = "\n".join(examples(page)).replace('Agent("local"', f'Agent("{TINY}"')
    (tmp_path / "example.py").write_text(program, encoding="utf-8")
    tiny_llama.write(tmp_path / "my-model")  # The folder that the converter's example names.
    done = subprocess.run([sys.executable, "example.py"], cwd=tmp_path, capture_output=True, encoding="utf-8", input="")
    assert done.returncode == 0, done.stderr


TYPED = re.compile(r"(?:[>.]|\[y\]es, .* \[l\]ater\?|y 同意，.*稍后？)(?: (.*))?")


def blocks(page):
    """Each block's language, the name of its file if it has one, and its text."""
    return re.findall(r'(?ms)^```(\w+)(?: title="([^"]+)")?\n(.*?)^```', page.read_text(encoding="utf-8"))


def at_a_terminal(command, typed, folder, env):
    ours, theirs = os.openpty()
    os.write(ours, typed.encode())
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with (
        subprocess.Popen(command, shell=True, cwd=folder, env=env, **streams) as process,
        os.fdopen(ours, "rb", 0) as screen,
    ):
        os.close(theirs)
        shown = b""
        with contextlib.suppress(OSError):  # This is how Linux says that the other end has closed.
            while more := screen.read(4096):
                shown += more
    assert process.returncode == 0, shown.decode()
    return shown.decode()


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any(kind == "console" for kind, _, _ in blocks(page))],
    ids=lambda page: page.name,
)
def test_the_terminal_sessions_go_as_shown(page, tmp_path):
    env = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "FOOTWORK_MODEL": script(tmp_path, final()),  # For the commands that name no model, and show no answer.
        "PYTHONIOENCODING": "utf-8",
        "TERM": "dumb",
    }
    for kind, name, text in blocks(page):
        if name:
            with (tmp_path / name).open("a", encoding="utf-8") as file:
                file.write(text)
        for session in re.split(r"(?m)^\$ ", text)[1:] if kind == "console" else ():
            command, *lines = session.splitlines()
            typed = "".join(f"{match[1] or ''}\n" for match in map(TYPED.fullmatch, lines) if match)
            shown = rest = at_a_terminal(command, typed, tmp_path, env)
            for piece in (piece for line in lines if not TYPED.fullmatch(line) for piece in line.split("...") if piece):
                assert piece in rest, f"{command} did not go on with {piece!r}:\n{shown}"
                rest = rest.partition(piece)[2]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def anchors(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL | re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in re.findall(r"(?m)^#+ (.+)", prose)}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_anchors_name_headings(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)", page.read_text(encoding="utf-8"))
    assert [(file, name) for file, name in links if name not in anchors(page.parent / (file or page.name))] == []


PUBLIC = ["", ".events", ".journal", ".models", ".reading", ".strategies", ".testing", ".toolbox", ".training"]


@functools.cache
def source():
    """The package as the reference sees it. Unlike `__doc__`, this has no text that a dataclass makes up."""
    return griffe.load("footwork", search_paths=[ROOT / "src"])


def undocumented(thing):
    """`thing` if it lacks a docstring, and each such method or property that overrides no documented one."""
    missing = [] if thing.docstring else [thing.path]
    for name, member in thing.members.items() if thing.is_class else ():
        inherited = any(name in base.members and base.members[name].docstring for base in thing.mro())
        if (member.is_function or "property" in member.labels) and not (
            name[0] == "_" or member.docstring or inherited
        ):
            missing.append(member.path)
    return missing


@pytest.mark.parametrize("module", [f"footwork{name}" for name in PUBLIC])
def test_each_public_name_is_in_the_reference_with_a_docstring(module):
    reference = "".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/reference/*.md"))
    listed, imported, missing = re.findall(r"(?m)^::: (\S+)", reference), importlib.import_module(module), []
    for name in imported.__all__:
        if isinstance(ready := getattr(imported, name), Tool):  # Its module's docstring tells of it.
            assert module in listed and ready.spec.description
            missing += [] if f"`{name}`" in inspect.getdoc(imported) else [f"{module}.{name}"]
        else:
            assert f"{module}.{name}" in listed
            thing = source().modules_collection[f"{module}.{name}"]
            missing += undocumented(thing.final_target if thing.is_alias else thing)
    assert missing == []
