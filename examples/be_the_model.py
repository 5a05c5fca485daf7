"""You are the model. Send these three replies, with a blank line after each:

Action: Wikipedia
Action Input: Bocchi the Rock!

Action: Wikipedia
Action Input: Bocchi the Rock! anime

Final Answer: A manga by Aki Hamazi about a shy guitarist, made into an anime in 2022.
"""

import argparse
import sys

import sample_pages

from footwork import Agent
from footwork.models import Human
from footwork.toolbox import wikipedia

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--offline", action="store_true", help="search sample pages in Wikipedia's place")
    options = parser.parse_args()

    print(__doc__, file=sys.stderr)
    agent = Agent(Human(), tools=[sample_pages.wikipedia if options.offline else wikipedia])
    run = agent.run("What is 'Bocchi the Rock!'?")
    print(run.answer or run.reason)
    sys.exit(run.status != "done")
