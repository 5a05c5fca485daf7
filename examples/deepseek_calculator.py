"""DeepSeek calls an untyped function through a hand-written description. Set DEEPSEEK_API_KEY first."""

import argparse
import operator
import sys

import sample_pages

from footwork import Agent, Tool
from footwork.toolbox import wikipedia

OPERATIONS = {"add": operator.add, "subtract": operator.sub, "multiply": operator.mul, "divide": operator.truediv}
DESCRIPTION = {
    "type": "function",
    "function": {
        "name": "calculator",
        "description": "Add, subtract, multiply or divide two numbers.",
        "parameters": {
            "type": "object",
            "properties": {
                "a": {"type": "number", "description": "The first number."},
                "b": {"type": "number", "description": "The second number."},
                "operation": {"type": "string", "enum": ["add", "subtract", "multiply", "divide"]},
            },
            "required": ["a", "b", "operation"],
        },
    },
}
TASKS = ["What is 12345 times 6789?", "Look up how tall the Eiffel Tower is, then multiply that by 3."]


def calculator(a, b, operation):
    return OPERATIONS[operation](a, b)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--base-url", help="a server in DeepSeek's place")
    parser.add_argument("--offline", action="store_true", help="search sample pages in Wikipedia's place")
    options = parser.parse_args()

    search = sample_pages.wikipedia if options.offline else wikipedia
    tools = [Tool.from_json(DESCRIPTION, calculator, read_only=True), search]
    agent = Agent("deepseek", tools, base_url=options.base_url, verbose=True)
    for task in TASKS:
        run = agent.run(task)
        if run.status != "done":
            sys.exit(run.reason)
        print(run.answer)
