"""`footwork eval` on the sets in benchmarks/tasks, as a user would type it."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from benchmarks.peers.server import MODEL

ROOT = Path(__file__).parents[1]
TUNING = ("office", "shop", "home", "library", "studio", "depot", "travel", "devops", "money", "school")


def evaluate(name: str, *flags: str, crowd: bool = False) -> dict[str, Any]:
    """The set's summary. Its tasks' outcomes are left out, so that the held-out ones are never seen."""
    tools = [word for one in [name, *["crowd"] * crowd] for word in ("-t", f"benchmarks/tasks/{one}.py")]
    words = [
        "-m",
        "footwork",
        "eval",
        f"benchmarks/tasks/{name}.jsonl",
        *tools,
        "-m",
        f"local:{MODEL}",
        "--json",
        *flags,
    ]
    done = subprocess.run([sys.executable, *words], cwd=ROOT, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr[-2000:])
    [summary] = json.loads(done.stdout)["results"]
    return {key: value for key, value in summary.items() if key != "tasks"}
