"""What other programs and packages rely on."""

import importlib
import json
import os
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from support import act, final, script

from footwork.models.local import engine


def test_a_tools_folder_does_not_take_the_tools_name():
    toolbox = importlib.import_module("footwork.toolbox")
    importlib.import_module("footwork.toolbox.pdf.layout")
    assert all(getattr(toolbox, name) is tool for name, tool in toolbox.BUILT_IN.items())


def test_every_event_is_public():
    from footwork import events

    assert {kind.__name__ for kind in events.Event.__subclasses__()} <= set(events.__all__)


PLUGIN = '''
from footwork import Model
from footwork.models import Reply

class Parrot(Model):
    def __init__(self, voice, **settings):
        self.name, self.settings, self._voice = f"parrot:{voice}", settings, voice

    async def reply(self, request, emit):
        return Reply(f"Final Answer: {self._voice} {self.settings}")

def whistle() -> str:
    """Whistle."""
    return "tweet"
'''
ENTRY_POINTS = """
[footwork.models]
parrot = birds:Parrot
broken = no_such_module:Model
[footwork.tools]
aviary = birds
one = birds:whistle
"""


@pytest.fixture
def installed(tmp_path):
    info = tmp_path / "site" / "footwork_birds-1.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: footwork-birds\nVersion: 1\n")
    (info / "entry_points.txt").write_text(ENTRY_POINTS)
    (info.parent / "birds.py").write_text(PLUGIN)
    return {"PYTHONPATH": os.pathsep.join([str(info.parent), os.environ.get("PYTHONPATH", "")])}


def test_a_model_is_found_by_its_entry_point_and_found_again(footwork, installed):
    done = footwork("run", "go", "-m", "parrot:polly", "--temperature", 1, env=installed)
    assert done.stdout == footwork("fork", "last", "--at", 1, env=installed).stdout == "polly {'temperature': 1.0}\n"
    assert "From plugins: broken, parrot" in footwork("run", "go", "-m", "parot", env=installed).stderr
    assert "footwork-birds offers 'broken', but" in footwork("run", "go", "-m", "broken", env=installed).stderr


@pytest.mark.parametrize("name", ["aviary", "aviary:whistle", "one"])
def test_tools_are_found_by_their_entry_point_and_found_again(footwork, tmp_path, installed, name):
    footwork("run", "go", "-m", script(tmp_path, act("whistle"), final()), "-t", name, env=installed)
    fork = footwork("fork", "last", "--at", 1, "--yes", "--json", env=installed)
    assert json.loads(fork.stdout)["calls"][0]["result"] == "tweet"


@pytest.mark.parametrize(
    ("system", "machine", "has_wheel"),
    [
        *[("linux", "x86_64", True), ("linux", "aarch64", True), ("darwin", "arm64", True), ("win32", "AMD64", True)],
        *[
            ("linux", "riscv64", False),
            ("linux", "armv7l", False),
            ("win32", "ARM64", False),
            ("freebsd14", "amd64", False),
        ],
    ],
)
def test_the_engine_is_required_only_where_it_has_a_wheel(system, machine, has_wheel):
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    [needed] = (one for one in map(Requirement, project["dependencies"]) if one.name == "xllamacpp")
    assert needed.marker.evaluate({"sys_platform": system, "platform_machine": machine}) == has_wheel
    assert str(needed.specifier) == f"=={engine.VERSION}"


def test_without_the_engine_other_models_work_and_local_says_why_not(footwork, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['xllamacpp'] = None")
    env = {"PYTHONPATH": str(tmp_path), "FOOTWORK_CACHE": str(tmp_path / "cache")}
    assert footwork("run", "go", "-m", script(tmp_path, final("fine")), env=env).stdout == "fine\n"
    refused = footwork("run", "go", "-m", "local", env=env)
    assert refused.returncode == 2 and "-m ollama:NAME" in refused.stderr and not (tmp_path / "cache").exists()
