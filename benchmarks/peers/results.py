"""A JSON Lines file of results, which lets a long run continue after an interruption."""

import json
from pathlib import Path
from typing import Any


class Results:
    def __init__(self, path: Path, setup: str) -> None:
        self._path, self._setup = path, setup
        # A last line with no end was cut off as it was written.
        whole, end, _ = (path.read_bytes() if path.exists() else b"").rpartition(b"\n")
        self._size = len(whole + end)
        self.rows: dict[str, dict[str, Any]] = {row["id"]: row for row in map(json.loads, whole.splitlines())}
        if others := {row["setup"] for row in self.rows.values()} - {setup}:
            raise SystemExit(f"{path} holds results of {others.pop()}, not of {setup}. Choose another file.")

    def add(self, id_: str, outcome: dict[str, Any]) -> dict[str, Any]:
        row = self.rows[id_] = {"id": id_, **outcome, "setup": self._setup}
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with self._path.open("ab") as file:
            file.truncate(self._size)
            self._size += file.write(json.dumps(row).encode() + b"\n")
        return row
