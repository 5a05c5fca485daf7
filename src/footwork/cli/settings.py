"""Settings: flags over the environment, over the folder's footwork.toml, over the user's own."""

import difflib
import json
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from footwork import strategies
from footwork._support import paths
from footwork._support.textfiles import read_toml
from footwork.core.errors import SetupError
from footwork.core.rules import Rule
from footwork.models.settings import RULES as MODEL_RULES
from footwork.options import RULES as AGENT_RULES

FILE = "footwork.toml"


def _is_name(value: Any) -> bool:
    # In double quotes, TOML reads "C:\new\tools.py" as holding a line break and a tab.
    return isinstance(value, str) and bool(value.strip()) and not re.search(r"[\x00-\x1f]", value)


_QUOTED = "in quotes (single ones, if there is a backslash)"
_RULES = {
    "model": Rule(f"a model's name {_QUOTED}", _is_name),
    "strategy": Rule("a strategy's name in quotes", lambda value: _is_name(value) and strategies.name_of(value)),
    "tools": Rule(f"a list of names {_QUOTED}", lambda value: isinstance(value, list) and all(map(_is_name, value))),
    "instructions": Rule("text in quotes", lambda value: isinstance(value, str)),
    **AGENT_RULES,
    "lessons": Rule(f"a file's path {_QUOTED}", _is_name),
    "escalate": Rule(f"a model's name {_QUOTED}", _is_name),
    "journal": Rule(f"a path or a database URL {_QUOTED}", _is_name),
}
# A key does not belong in a file, which may get committed. `parallel` is each command's --concurrency.
OF_THE_MODEL = tuple(name for name in MODEL_RULES if name not in ("api_key", "parallel"))
_RULES |= {name: MODEL_RULES[name] for name in OF_THE_MODEL}
NAMES = tuple(_RULES)
_TEXTS = ("model", "strategy", "instructions", "approve", "lessons", "escalate", "journal", "base_url")
_SWITCH = dict.fromkeys(["1", "true", "yes", "on"], True) | dict.fromkeys(["0", "false", "no", "off"], False)


@dataclass(frozen=True)
class Setting:
    value: Any
    origin: str
    """The flag, variable or file that it came from."""


Layer = dict[str, Setting]


def resolve(flags: Mapping[str, Any]) -> Layer:
    """Each setting that anything sets, from the strongest source. A flag that is None was not given."""
    given = {name: Setting(value, f"--{name.replace('_', '-')}") for name, value in flags.items() if value is not None}
    chosen: Layer = {}
    for layer in (given, dict(_from_environment()), *(dict(from_file(file)) for file in files())):
        # An address that was written for one kind of model must never be sent another kind's key.
        foreign = "model" in layer and "model" in chosen and _kind(layer["model"]) != _kind(chosen["model"])
        chosen = {name: one for name, one in layer.items() if not (foreign and name in OF_THE_MODEL)} | chosen
    return chosen


def files() -> list[Path]:
    """The settings files in force, the strongest first."""
    named = os.environ.get("FOOTWORK_SETTINGS", "").strip()
    near, own = Path(named or FILE).expanduser().absolute(), paths.home() / FILE
    return [file for file in dict.fromkeys([near, own]) if os.path.lexists(file) or (named and file == near)]


def _kind(model: Setting) -> str:
    return str(model.value).partition(":")[0]


def _from_environment() -> Iterator[tuple[str, Setting]]:
    for name in NAMES:
        variable = f"FOOTWORK_{name.upper()}"
        if text := os.environ.get(variable, "").strip():
            try:
                yield name, Setting(_valid(name, _parsed(name, text)), variable)
            except SetupError as error:
                raise SetupError(f"{variable}: {error} Correct that variable, or unset it.") from error


def _parsed(name: str, text: str) -> Any:
    if name == "tools":
        return [part.strip() for part in text.split(",") if part.strip()]
    if name == "thinking":
        return _SWITCH.get(text.lower(), text)
    try:
        return text if name in _TEXTS else json.loads(text)
    except (ValueError, RecursionError):
        return text


def from_file(file: Path) -> Iterator[tuple[str, Setting]]:
    table, line_of = read_toml(file)
    for key, value in table.items():
        name = key.replace("-", "_")
        try:
            if name != key and name in table:
                raise SetupError(f"{name} is set twice. Remove one.")
            value = _valid(name, [value] if name == "tools" and isinstance(value, str) else value)
        except SetupError as error:
            raise SetupError(f"{file}, line {line_of(key)}: {error}") from error
        yield name, Setting(_anchored(name, value, file.parent), str(file))


def _valid(name: str, value: Any) -> Any:
    """`value`, if there is such a setting and the value fits it."""
    if isinstance(value, dict) and name not in OF_THE_MODEL:
        raise SetupError(f"There is no section [{name}]. Write each setting at the top of the file, as name = value.")
    if name not in _RULES:
        raise SetupError(f"There is no setting {name!r}. {_instead_of(name)}")
    _RULES[name].check(name, value)
    return value


def _instead_of(name: str) -> str:
    if name.lower().endswith("key"):
        return "Keys go in the environment, such as DEEPSEEK_API_KEY or OPENAI_API_KEY."
    near = difflib.get_close_matches(name.lower(), NAMES, 1)
    return f"Did you mean {near[0]}?" if near else f"The settings are: {', '.join(NAMES)}."


def _anchored(name: str, value: Any, folder: Path) -> Any:
    """`value` with its paths taken from the file's own folder, wherever the command is run."""

    def whole(path: str) -> str:
        return str(folder / os.path.expanduser(path))  # noqa: PTH111 (Path's own raises for an unknown user)

    if name == "tools":
        return [
            whole(one) if re.search(r"\.(py|jsonc?|toml)(:[^/\\]+)?$", one, re.IGNORECASE) else one for one in value
        ]
    if name == "journal" and value != ":memory:" and "://" not in value.removeprefix("sqlite:///"):
        return whole(value.removeprefix("sqlite:///"))
    if name == "lessons":
        return whole(value)
    if name in ("model", "escalate"):
        kind, _, rest = value.partition(":")
        if rest and (kind == "script" or (kind == "local" and os.path.lexists(whole(rest)))):
            return f"{kind}:{whole(rest)}"
    return value
