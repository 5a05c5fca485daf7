"""Whether the python tool helps a small model to add up a result. Run: python -m benchmarks.sums

The same seeded questions are asked with `calculator` and with `python`. Replies are cached by request.
"""

import argparse
import re
from random import Random

from benchmarks.evaluating import MODEL, cached_model
from footwork import Agent, tool
from footwork.toolbox import calculator, python

CUSTOMERS = (
    "Alder",
    "Birch",
    "Cedar",
    "Dunmore",
    "Elston",
    "Fenwick",
    "Garnet",
    "Halden",
    "青禾",
    "丰谷",
    "长河",
    "白塔",
)
RANDOM = Random(1)
INVOICES = {
    name: [{"amount": RANDOM.randrange(20, 900), "paid": at % 3 == 1} for at in range(RANDOM.randrange(4, 9))]
    for name in CUSTOMERS
}
QUESTIONS = {
    (True, False): "What do all of {}'s invoices come to?",
    (True, True): "How much does {} still owe us?",
    (False, False): "{}的发票一共多少钱？",
    (False, True): "{}还有多少钱没付？",
}
"""By whether the name is in Latin letters, and whether only unpaid invoices count."""


@tool(read_only=True)
def list_invoices(customer: str) -> list[dict]:
    """List a customer's invoices: the amount of each, and whether it is paid."""
    return INVOICES.get(customer, [])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.sums", description=__doc__)
    parser.add_argument("--model", default=f"local:{MODEL}", help="any model, or stub")
    model = cached_model(parser.parse_args().model)
    for helper in (calculator, python):
        agent, right, used = Agent(model, [list_invoices, helper], max_steps=6), 0, 0
        for at, name in enumerate(CUSTOMERS):
            only_unpaid = at % 2 == 1
            total = sum(one["amount"] for one in INVOICES[name] if not (only_unpaid and one["paid"]))
            run = agent.run(QUESTIONS[name.isascii(), only_unpaid].format(name))
            right += str(total) in re.findall(r"\d+", (run.answer or "").replace(",", ""))
            used += any(call.name == helper.name for call in run.calls)
        print(f"{helper.name:12}{right} of {len(CUSTOMERS)} right; called for {used}", flush=True)


if __name__ == "__main__":
    main()
