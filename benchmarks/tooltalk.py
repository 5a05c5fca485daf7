"""ToolTalk's easy conversations (Microsoft, MIT), by its own judge. Run: python -m benchmarks.tooltalk FOLDER

FOLDER is a clone of microsoft/ToolTalk. Its judge compares texts with sent2vec, so `pip install sent2vec` first.
"""

import argparse
import json
import sys
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any
from unittest import mock

from benchmarks.evaluating import MODEL
from footwork import Agent, Tool, ToolError
from footwork.core.model import Model
from footwork.evals.cache import Cached
from footwork.journal import open_journal
from footwork.models import load_model
from footwork.models.scripted import Scripted


class Conversation:
    """As in ToolTalk, each turn is predicted after the true turns before it, with all 28 tools on offer."""

    def __init__(self, data: dict[str, Any], executor: Any, model: Model, strategy: str) -> None:
        self._data, self._executor, self._model, self._strategy = data, executor, model, strategy
        self._made: list[dict[str, Any]] = []
        self._tools = [self._tool(api) for api in executor.apis.values()]
        self._journal = open_journal(None)

    def predict(self) -> dict[str, Any]:
        facts, history, before, said = self._data["metadata"], [], None, []
        known = f"The user is in {facts['location']}. It is {facts['timestamp']}. Logged in: {facts.get('username')}."
        for turn in self._data["conversation"]:
            if turn["role"] == "user":
                said.append(turn["text"])
                continue
            self._executor.init_conversation_state(facts, history, self._data["user"])
            self._made = turn["predictions"] = []
            agent = Agent(self._model, self._tools, strategy=self._strategy, instructions=known, journal=self._journal)
            agent.run(" ".join(said), after=before)

            self._executor.init_conversation_state(facts, history, self._data["user"])
            self._made = []
            before = self._true_turn(turn).run(" ".join(said), after=before).id
            history, said = history + turn.get("apis", []), []
        return self._executor.evaluate_predictions(self._data)["metrics"]

    def _true_turn(self, turn: dict[str, Any]) -> Agent:
        requests = [api["request"] for api in turn.get("apis", [])]
        calls = [f"Action: {one['api_name']}\nAction Input: {json.dumps(one['parameters'])}" for one in requests]
        return Agent(Scripted([*calls, f"Final Answer: {turn['text']}"]), self._tools, journal=self._journal)

    def _tool(self, api: Any) -> Tool:
        def call(**arguments: Any) -> Any:
            request, reply = self._executor.execute_tool(api.__name__, arguments)
            self._made.append({"role": "api", "request": request, **reply})
            if reply["exception"]:
                raise ToolError(reply["exception"])
            return reply["response"]

        described = api.to_openai_doc()
        described["parameters"]["required"] = described.pop("required")
        return Tool.from_json(described, call, read_only=not api.is_action)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.tooltalk", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", default=f"local:{MODEL}")
    parser.add_argument("--strategy", default="steps")
    options = parser.parse_args()
    sys.path.insert(0, str(options.folder / "src"))
    from tooltalk.evaluation.tool_executor import ToolExecutor

    model, executor = Cached(load_model(options.model)), ToolExecutor(str(options.folder / "data/databases"))
    scores = []
    for file in sorted((options.folder / "data/easy").glob("*.json")):
        data = json.loads(file.read_bytes())
        today = datetime.fromisoformat(data["metadata"]["timestamp"]).strftime("%A %Y-%m-%d")
        with mock.patch("footwork.journal.log._dated", lambda started, today=today: replace(started, today=today)):
            scores.append(Conversation(data, executor, model, options.strategy).predict())
        print(f"{file.stem:32}{'passed' if scores[-1]['success'] else 'failed'}", flush=True)
    passed, wrong, actions = (sum(one[key] for one in scores) for key in ("success", "bad_actions", "actions"))
    print(f"\nPassed {passed} of {len(scores)}. Of {actions} actions, {wrong} were wrong.")


if __name__ == "__main__":
    main()
