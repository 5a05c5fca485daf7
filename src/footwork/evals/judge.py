"""Tasks, and what it takes to pass one."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from footwork._support.textfiles import read_json_lines
from footwork.core.errors import SetupError

Effect = Mapping[str, Any]
"""A tool's `name`, and its arguments beside it."""


@dataclass(frozen=True)
class Task:
    id: str
    prompt: str
    kind: str = "task"
    answer: Sequence[str] = ()
    """Patterns that the answer must all match."""
    effects: Sequence[Effect] = ()
    """What must happen, each exactly once and nothing else, with a pattern for each argument that matters."""


@dataclass(frozen=True)
class Verdict:
    failure: str | None
    wrong: Sequence[Effect]
    """What happened that the task did not list."""


def judge(task: Task, answer: str | None, effects: Sequence[Effect]) -> Verdict:
    extra, absent = list(effects), []
    for wanted in task.effects:
        if (place := next((at for at, effect in enumerate(extra) if _fulfils(effect, wanted)), None)) is None:
            absent.append(f"missing effect {wanted['name']}")
        else:
            del extra[place]
    faults = [*absent, *(f"unasked effect {effect['name']}" for effect in extra)]
    faults += [f"answer lacks {one}" for one in task.answer if not _matches(one, answer)] if answer else ["no answer"]
    return Verdict(faults[0] if faults else None, extra)


def is_wanted(task: Task, call: Effect, done: Sequence[Effect], defaults: Mapping[str, Any]) -> bool:
    """Whether a person who set `task` would allow `call`, after the effects that are `done`.

    What the tool makes of a parameter that is left out, and has no default to show, is judged only once it has run.
    """
    left = list(task.effects)
    for effect in done:
        if met := next((wanted for wanted in left if _fulfils(effect, wanted)), None):
            left.remove(met)
    shown = {key: value for key, value in {**defaults, **call}.items() if value is not None}
    return any(_fulfils(shown, {key: one for key, one in wanted.items() if key in shown}) for wanted in left)


def _fulfils(effect: Effect, wanted: Effect) -> bool:
    patterns = ((key, pattern) for key, pattern in wanted.items() if key != "name")
    return effect["name"] == wanted["name"] and all(_matches(str(one), effect.get(key)) for key, one in patterns)


def _matches(pattern: str, value: object) -> bool:
    return bool(re.search(pattern, re.sub(r"(?<=\d),(?=\d{3})", "", str(value)), re.IGNORECASE | re.DOTALL))


def read_tasks(path: Path, encoding: str | None = None) -> list[Task]:
    tasks: dict[str, Task] = {}
    for line, data in read_json_lines(path, encoding):
        try:
            task = _task(data, line)
            if tasks.setdefault(task.id, task) is not task:
                raise ValueError(f"the id {task.id!r} was used before")
        except ValueError as error:
            raise SetupError(f"{path}, line {line}: {error}. Correct it there.") from error
    if not tasks:
        raise SetupError(f'{path} has no tasks. Write one on each line, such as {{"prompt": "2+2?", "answer": ["4"]}}.')
    return list(tasks.values())


def _names_a_tool(effect: Any) -> bool:
    return isinstance(effect, dict) and isinstance(effect.get("name"), str) and bool(effect["name"].strip())


def _task(data: Any, line: int) -> Task:
    if not isinstance(data, dict) or not isinstance(data.get("prompt"), str) or not data["prompt"].strip():
        raise ValueError('a task is an object with some text as its "prompt"')
    if "answer" not in data and "effects" not in data:
        raise ValueError('a task needs "answer" or "effects" to be judged by')
    answer, effects = data.get("answer", []), data.get("effects", [])
    answer = [answer] if isinstance(answer, str) else answer
    if not isinstance(answer, list) or not all(isinstance(pattern, str) for pattern in answer):
        raise ValueError('"answer" must be a list of patterns, each in quotes')
    if not isinstance(effects, list) or not all(map(_names_a_tool, effects)):
        raise ValueError('"effects" must be a list of objects, each with a tool\'s "name"')
    for pattern in [*answer, *(str(one) for effect in effects for one in effect.values())]:
        try:
            re.compile(pattern)
        except (re.error, OverflowError) as error:
            raise ValueError(f"{pattern!r} is not a regular expression ({error})") from error
    effects = [effect | {"name": effect["name"].strip()} for effect in effects]
    return Task(str(data.get("id", line)), data["prompt"], str(data.get("kind", "task")), answer, effects)
