"""Footwork on a case: every call of a whole run counts. BFCL's functions have no bodies, so each returns nothing."""

from typing import Any

from benchmarks.bfcl.cases import Case
from footwork import Agent, Tool


def attempt(model: Any, case: Case) -> dict[str, Any]:
    tools = [Tool.from_json(description, lambda **arguments: None, read_only=True) for description in case.tools]
    run = Agent(model, tools).run(case.prompt)
    return {
        "calls": [(call.name, call.arguments) for call in run.calls if not call.problem],
        "tokens": {"read": run.usage.input_tokens - run.usage.cached_tokens, "written": run.usage.output_tokens},
    }
