"""Bring an event that an earlier release stored into today's form, before it is decoded."""

import re
from typing import Any

_SAVED = re.compile(r"Saved to ([^/\\]+\.(?i:pdf)(?=\.(?: |\Z))|responses\.db(?=\.\Z))")


def upgrade(kind: str, data: dict[str, Any]) -> None:
    """Change `data`, the stored fields of an event of this `kind`, in place."""
    if kind == "Started":
        _upgrade_setup(data["setup"])
    elif kind == "Seated":
        _upgrade_seat(data["seat"])
    elif kind == "Replied" and "compare" in data.get("changed", {}):
        data["changed"].setdefault("weigh", data["changed"].pop("compare"))
    elif kind == "Finished" and "files" not in data and (file := file_named_in(data["result"])):
        data["files"] = [file]


def file_named_in(result: str) -> str | None:
    """The file that `pdf` or `database` named in its result, as they did before `Finished` had `files`."""
    said = _SAVED.match(result)
    return said[1] if said else None


def _upgrade_setup(setup: dict[str, Any]) -> None:
    setup.pop("schemas", None)
    for seat in filter(None, [setup["seat"], setup.get("escalate")]):
        _upgrade_seat(seat)
    if setup.get("client"):  # The run used to be marked as external, and not each of its tools.
        for tool in setup.get("tools", []):
            tool["external"] = True


def _upgrade_seat(seat: dict[str, Any]) -> None:
    for retired in ("compare", "weak_in_chinese"):
        seat.get("abilities", {}).pop(retired, None)
