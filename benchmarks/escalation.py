"""How well Footwork knows when to escalate. Run: python -m benchmarks.escalation [SET...]

The second model is a script that knows each task's solution, so this says nothing about any real second model.
"""

import argparse
import json
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from benchmarks.evaluating import LESSON_WORLDS, MODEL, TASKS, lessons_of, tasks_of, world_of
from footwork import Agent
from footwork.core.model import Delta, Model, Reply, Request
from footwork.evals.cache import Cached
from footwork.evals.judge import Task, judge
from footwork.evals.trials import Contestant
from footwork.journal import open_journal
from footwork.models import load_model
from footwork.runtime.tool_sources import load_tools, module_of


class Oracle(Model):
    """Makes the first call of the solution that the run has yet to make, or else gives the reference answer."""

    name = "oracle"

    def __init__(self, solved: dict[str, Any], reader: Agent) -> None:
        self._solved, self._reader = solved, reader

    async def reply(self, request: Request, emit: Callable[[Delta], None]) -> Reply:
        run = self._reader.get(self._solved["id"])
        made = [call for call in run.calls if call.status == "ok"]
        for name, arguments in self._solved["solution"]:
            is_action = not run.state.spec(name).read_only  # An action is not made again, however it was worded.
            alike = [call for call in made if call.name == name and (is_action or call.arguments == arguments)]
            if not alike:
                return Reply(f"Action: {name}\nAction Input: {json.dumps(arguments, ensure_ascii=False)}")
            made.remove(alike[0])
        return Reply(f"Final Answer: {self._solved['reference']}")


def attempt(name: str, task: Task, model: Model, lessons: int) -> Counter[str]:
    source = str(TASKS / f"{world_of(name)}.py")
    tools, effects, journal = load_tools(source), module_of(source).EFFECTS, open_journal(None)
    rows = map(json.loads, (TASKS / f"{name}.jsonl").read_bytes().splitlines())
    oracle = Oracle(next(row for row in rows if row["id"] == task.id), Agent(model, tools, journal=journal))
    agent = Agent(model, tools, journal=journal, escalate=oracle)
    outcome = Contestant(name, agent, [], [effects], lessons=lessons_of(name, lessons)).attempt(task, task.id)
    wrong_effects = sum(judge(replace(task, answer=()), "done", [effect]).wrong != [] for effect in effects)
    return Counter(
        {
            "tasks": 1,
            "passed": int(not outcome.failure),
            "steps": outcome.steps,
            "escalated": outcome.escalated_steps,
            "wrong effects": wrong_effects,
            "wrong endings": int(bool(outcome.failure) and not wrong_effects),
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.escalation", description=__doc__)
    parser.add_argument("sets", nargs="*", default=LESSON_WORLDS)
    parser.add_argument("--lessons", type=int, default=6, help="how many of the set's lessons to use")
    options = parser.parse_args()

    model = Cached(load_model(f"local:{MODEL}"))
    for name in options.sets:
        total: Counter[str] = Counter()
        for task in tasks_of(name):
            total.update(attempt(name, task, model, options.lessons))
        print(f"{name}:", ", ".join(f"{count} {what}" for what, count in total.items()), flush=True)


if __name__ == "__main__":
    main()
