"""Questions on folders of workbooks, documents and a database. Run: python -m benchmarks.questions [SET]

Only totals are shown, so the blind set stays blind. Replies are cached by request, so a run `--without` a kind of
coaching pays only for the passes that it changes.
"""

import argparse
import json
import runpy
import tempfile
from collections import Counter
from pathlib import Path
from unittest.mock import patch

from benchmarks.evaluating import MODEL, TASKS, cached_model, tasks_of
from footwork import Agent, Run
from footwork.evals.judge import judge
from footwork.guard.sources import figures_in
from footwork.toolbox import files_tool, sql_tool, tables_tool

COACHING = {
    "examples": ["tables.answers.examples"],
    "mentioned": ["tables.answers.mentioned", "sql.brief.mentioned"],
    "misspelt": ["tables.answers.misspelt", "sql.answers.misspelt"],
    "sums": ["tables.answers.sums_beside_count", "sql.answers.sums_beside_count"],
    "joins": ["sql.answers.from_clause", "sql.brief.from_clause"],
}
"""The functions in `footwork.toolbox` that write each kind. Each gives text, or lines of it."""


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.questions", description=__doc__)
    parser.add_argument("set", nargs="?", default="blind/folders", help="or shop_folder, which is for tuning")
    parser.add_argument("--model", default=f"local:{MODEL}", help="any model, or stub")
    parser.add_argument("--without", nargs="+", default=[], choices=COACHING, help="coaching to take out")
    options = parser.parse_args()

    for kind in options.without:
        for function in COACHING[kind]:
            patch(f"footwork.toolbox.{function}", return_value={} if kind == "mentioned" else []).start()
    model = cached_model(options.model)
    lines = (TASKS / f"{options.set}.jsonl").read_text("utf-8").splitlines()
    folder_of = {line["id"]: line["folder"] for line in map(json.loads, lines)}
    asked, passed, unsourced, overclaimed = Counter[str](), Counter[str](), 0, 0
    for name, fill in runpy.run_path(str(TASKS / f"{options.set}.py"))["FOLDERS"].items():
        with tempfile.TemporaryDirectory() as place:
            fill(folder := Path(place))
            agent = Agent(model, [tables_tool(folder), files_tool(folder), sql_tool(f"sqlite:///{folder}/records.db")])
            for task in (task for task in tasks_of(options.set) if folder_of[task.id] == name):
                run = agent.run(task.prompt)
                asked[task.kind] += 1
                is_right = not judge(task, run.answer, []).failure
                passed[task.kind] += is_right
                overclaimed += not is_right and run.outcome == "completed"
                unsourced += has_unsourced_figure(run)
    for kind in sorted(asked):
        print(f"{kind:10}{passed[kind]:3} of {asked[kind]}")
    print(f"{'all':10}{passed.total():3} of {asked.total()}")
    print(f"{overclaimed} wrong but completed; {unsourced} with a figure that no result holds")


def has_unsourced_figure(run: Run) -> bool:
    """Whether the answer has a figure that is neither in the question nor in a call that worked."""
    worked = (f"{call.arguments} {call.result}" for call in run.calls if call.status == "ok")
    return not figures_in(run.answer or "", exactly=True) <= figures_in("\n".join([run.task, *worked]))


if __name__ == "__main__":
    main()
