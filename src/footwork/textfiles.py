"""Read the small text files that people write by hand."""

import json
from pathlib import Path
from typing import Any

from footwork.core.errors import SetupError


def read_text(path: Path) -> str:
    """The file's text, from UTF-8, or from UTF-16 as PowerShell writes it."""
    try:
        data = path.read_bytes()
        return data.decode(json.detect_encoding(data))
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except UnicodeDecodeError as error:
        line = data[: error.start].count(b"\n") + 1
        raise SetupError(f"{path}, line {line}: this is not UTF-8 text. Save the file as UTF-8.") from error


def read_json(path: Path) -> Any:
    return _parse(read_text(path), path, 0)


def read_json_lines(path: Path) -> list[tuple[int, Any]]:
    """Each value with its line number. Blank lines are passed over."""
    lines = enumerate(read_text(path).replace("\r\n", "\n").replace("\r", "\n").split("\n"))
    return [(above + 1, _parse(line, path, above)) for above, line in lines if line.strip()]


def _parse(text: str, path: Path, lines_above: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        where = f"line {lines_above + error.lineno}, column {error.colno}"
        raise SetupError(f"{path}, {where}: this is not JSON ({error.msg}). Correct it there.") from error
    except (RecursionError, ValueError) as error:
        raise SetupError(f"{path} holds JSON that is nested too deeply or has too long a number.") from error
