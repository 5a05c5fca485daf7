"""Read the small text files that people write by hand."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from footwork._support.encoding import checked_encoding, decode, line_of
from footwork.core import numbers
from footwork.core.errors import SetupError


def read_text(path: Path, encoding: str | None = None) -> str:
    try:
        return decode(path.read_bytes(), checked_encoding(encoding))
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except UnicodeDecodeError as error:
        raise SetupError(
            f"{path}, line {line_of(error)}: this is not {error.encoding} text. Save the file as UTF-8."
        ) from error


def read_lines(path: Path, encoding: str | None = None) -> list[str]:
    return re.split(r"\r*\n|\r", read_text(path, encoding))


def read_json(path: Path, *, comments: bool = False) -> Any:
    text = "\n".join(read_lines(path))
    return _parse(without_comments(text) if comments else text, path, 0)


def without_comments(text: str) -> str:
    """Editors' settings are JSON with comments and trailing commas. Those become spaces, so that nothing moves."""
    for unwanted in (r"//[^\r\n]*|/\*(?s:.*?)\*/", r",(?=\s*[]}])"):
        text = re.sub(rf'("(?:[^"\\\n]|\\.)*")|{unwanted}', lambda one: one[1] or re.sub(r"\S", " ", one[0]), text)
    return text


def read_json_lines(path: Path, encoding: str | None = None) -> list[tuple[int, Any]]:
    return list(json_values(read_lines(path, encoding), path))


def json_values(lines: Iterable[str], path: Path) -> Iterator[tuple[int, Any]]:
    """Each line's value with its line number. Blank lines are passed over."""
    for above, line in enumerate(lines):
        if line.strip() in ("[", "{"):
            raise SetupError(
                f"{path}, line {above + 1}: this is not JSON Lines. Put each object on one line, with no [ ] around."
            )
        if line.strip():
            yield above + 1, _parse(line.rstrip("\r\n"), path, above)


def read_toml(path: Path) -> tuple[dict[str, Any], Callable[[str], int]]:
    """The file's table, and a function that finds the line of one of its keys."""
    import tomllib

    lines = read_lines(path)

    def line_of_key(key: str) -> int:
        start = re.compile(rf"""\s*\[*\s*["']?{re.escape(key)}["']?\s*[=.\]]""")
        return next((number for number, line in enumerate(lines, 1) if start.match(line)), 1)

    try:
        return tomllib.loads("\n".join(lines)), line_of_key
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).rpartition(" (at ")
        number = int(found[0]) if (found := re.search(r"\d+", place)) else len("\n".join(lines).rstrip().split("\n"))
        line = lines[number - 1]
        advice = "Put a path with backslashes in single quotes." if re.search(r'"[^"]*\\', line) else _advice(line)
        raise SetupError(f"{path}, line {number}: this is not TOML ({cause}). {advice}") from error
    except (RecursionError, ValueError) as error:
        raise SetupError(f"{path} holds TOML that is nested too deeply or has too long a number.") from error


def _advice(culprit: str) -> str:
    if culprit.startswith("```"):
        return "Remove the lines of backticks."
    # An input method or a word processor puts in marks that look right and are not.
    if found := re.search("[“”‘’，：＝［］【】｛｝\u3000\xa0]", culprit):
        return f"If {found[0]!r} is meant as punctuation, type its plain ASCII form."
    return "Correct it there."


def _json_advice(before: str, rest: str) -> str:
    if not before and not rest:
        return "The file is empty. Write it again."
    if rest.startswith(("//", "/*", "#")):
        return "Remove the comment, as JSON has none."
    if re.match(r",\s*[]}]", before[-1:] + rest) or re.match(r",\s*([]}]|$)", rest):
        return "Remove the comma after the last item."
    return _advice(rest[:3] if rest.startswith("```") else rest[:1])


def _parse(text: str, path: Path, lines_above: int) -> Any:
    try:
        return numbers.loads(text)
    except json.JSONDecodeError as error:
        where = f"line {lines_above + error.lineno}, column {error.colno}"
        advice = _json_advice(text[: error.pos].strip(), text[error.pos :])
        raise SetupError(f"{path}, {where}: this is not JSON ({error.msg}). {advice}") from error
    except (RecursionError, ValueError) as error:
        raise SetupError(f"{path} holds JSON that is nested too deeply or has too long a number.") from error
