"""The sample of BFCL's cases, read from the bfcl-eval wheel (Gorilla project, UC Berkeley; Apache-2.0)."""

import json
import re
import subprocess
import sys
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from footwork._support import paths

VERSION = "2026.3.23"
CATEGORIES = ("simple_python", "multiple", "parallel", "irrelevance")
EACH = 30
# BFCL gives OpenAI's models a string for `any` too, and judges it as one.
JSON_TYPES = {"dict": "object", "float": "number", "tuple": "array", "any": "string"}

_NUMBER = re.compile(rb'"id":\s*"\w+_(\d+)"')

Answer = tuple[str, dict[str, list[Any]]]
"""A tool's name, and the accepted values of each argument. "" among them means that it may be left out."""


@dataclass(frozen=True)
class Case:
    id: str
    category: str
    prompt: str
    tools: list[dict[str, Any]]
    """Each has a name, a description and parameters, as in OpenAI's `function` object."""
    answers: list[Answer]
    """One for each call that must be made, so none for irrelevance."""


def load() -> list[Case]:
    """The categories take turns, so that a run that is cut short is still a fair sample."""
    with zipfile.ZipFile(_wheel()) as wheel:
        categories = [_category(wheel, name) for name in CATEGORIES]
    return [case for turn in zip(*categories, strict=True) for case in turn]


def _wheel() -> Path:
    path = paths.cache() / "benchmarks" / f"bfcl_eval-{VERSION}-py3-none-any.whl"
    if not path.exists():
        options = ["--quiet", "--no-deps", "--only-binary=:all:", "--dest", path.parent]
        subprocess.run([sys.executable, "-m", "pip", "download", *options, f"bfcl-eval=={VERSION}"], check=True)
    return path


def _category(wheel: zipfile.ZipFile, category: str) -> list[Case]:
    file = f"BFCL_v4_{category}.json"
    truths = {} if category == "irrelevance" else _sample(wheel, f"possible_answer/{file}")
    cases = []
    for id_, row in _sample(wheel, file).items():
        [[message]] = row["question"]
        tools = [_tool(function) for function in row["function"]]
        calls = truths[id_]["ground_truth"] if truths else []
        answers = [(_name(name), accepted) for call in calls for name, accepted in call.items()]
        cases.append(Case(id_, category, message["content"], tools, answers))
    return cases


def _sample(wheel: zipfile.ZipFile, file: str) -> dict[str, Any]:
    """The first even-numbered rows. The others are kept unseen, so they are not even parsed."""
    rows = {}
    with wheel.open(f"bfcl_eval/data/{file}") as lines:
        for line in lines:
            if int(_NUMBER.search(line)[1]) % 2 == 0:
                row = json.loads(line)
                rows[row["id"]] = row
            if len(rows) == EACH:
                break
    return rows


def _tool(function: dict[str, Any]) -> dict[str, Any]:
    return function | {"name": _name(function["name"]), "parameters": _schema(function["parameters"])}


def _name(dotted: str) -> str:
    return dotted.replace(".", "_")


def _schema(original: dict[str, Any]) -> dict[str, Any]:
    schema = dict(original)
    if "type" in schema:
        schema["type"] = JSON_TYPES.get(schema["type"], schema["type"])
    if "items" in schema:
        schema["items"] = _schema(schema["items"])
    if "properties" in schema:
        schema["properties"] = {name: _schema(inner) for name, inner in schema["properties"].items()}
    return schema
