"""A small model answers a question, then saves its answer through two functions of your own."""

import argparse
import sqlite3
import sys
from contextlib import closing

from footwork import Agent
from footwork.toolbox import pdf

TASK = (
    "Please answer the question: 'who are you?'. And then save the answer to pdf file and save the answer to database!"
)


def save_to_pdf(response: str, **kwargs) -> str:
    """Save the response to a PDF file."""
    return pdf(response)


def save_to_database(response: str, **kwargs) -> str:
    """Save the response to the database."""
    with closing(sqlite3.connect("responses.db")) as database, database:
        database.execute("CREATE TABLE IF NOT EXISTS responses (id INTEGER PRIMARY KEY, text TEXT)")
        database.execute("INSERT INTO responses (text) VALUES (?)", [response])
    return "Saved to responses.db."


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="local", help="such as local or ollama:llama3.2")
    parser.add_argument("--strategy", default="auto", help="react prints Thought, Action and Observation")
    options = parser.parse_args()

    agent = Agent(options.model, tools=[save_to_pdf, save_to_database], strategy=options.strategy, verbose=True)
    run = agent.settle(agent.run(TASK))
    print(run.answer or run.reason)
    sys.exit(run.status != "done")
