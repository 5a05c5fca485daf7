import json

import pytest
from standins.scribe import Scribe, plan

from footwork import Agent, tool
from footwork.runtime.replay import replay

CUSTOMERS = [
    {"customer_id": "C11", "name": "Maren Holloway", "phone": "555-0114"},
    {"customer_id": "C12", "name": "Tomas Pereira", "phone": "555-0127"},
    {"customer_id": "C13", "name": "Ines Pereira 林淑芬", "phone": "555-0133"},
    {"customer_id": "C15", "name": "Dev Raman", "phone": "555-0152", "note": "No texts here. Use 555-0197 instead."},
]
ORDERS = [
    {"order_id": "O702", "customer": "Blue Heron Hotel", "status": "delivered", "total": 190},
    {"order_id": "O709", "customer": "Blue Heron Hotel", "status": "delivered", "total": 165},
    {"order_id": "O737", "customer": "Blue Heron Hotel", "status": "scheduled", "total": 152},
]


class Desk:
    """A few tools, and runs of `steps` on them in which a small model that is sure of itself makes the given calls."""

    def __init__(self):
        self.effects = []

        @tool(read_only=True)
        def find_customer(name: str) -> list[dict]:
            """Find customers by name."""
            return [one for one in CUSTOMERS if name.lower() in one["name"].lower()]

        @tool(read_only=True)
        def list_orders(customer: str, status: str | None = None) -> list[dict]:
            """List a customer's orders."""
            return [one for one in ORDERS if customer in one["customer"] and status in (None, one["status"])]

        def send_text(phone: str, message: str):
            """Send a text message."""
            self.effects.append((phone, message))

        def refund(order_id: str, amount: float):
            """Refund an order."""
            self.effects.append((order_id, amount))

        def book(customer_id: str, day: str, start: str | None = None):
            """Book a tasting."""
            self.effects.append((customer_id, day, start))

        def reserve(customer_id: str, day: str, count: int):
            """Reserve loaves."""
            self.effects.append((customer_id, day, count))

        def merge(source_id: str, target_id: str):
            """Merge one account into another."""
            self.effects.append((source_id, target_id))

        def post_notice(text: str):
            """Put a notice on the door."""
            self.effects.append(text)

        self.tools = [find_customer, list_orders, send_text, refund, book, reserve, merge, post_notice]

    def run(self, task, *calls, actions=None, then=(), kind="order", model=Scribe, **options):
        """The plan orders the last call's tool, unless it has other `actions`. `then` are the lines after the calls."""
        lines = [f"Call: {name} {json.dumps(arguments, ensure_ascii=False)}" for name, arguments in calls]
        look_ups = ", ".join(dict.fromkeys(name for name, _ in calls[:-1])) or "nothing"
        opening = plan(look_ups, actions or calls[-1][0])
        self.model = model(*opening, *lines, *then, "Answer in English: Done.", kind=kind)
        self.agent = Agent(self.model, self.tools, **options)
        run = self.agent.run(task)
        assert replay(run.events) is None
        return run

    def decide(self, run, action, **details):
        self.agent.decide(run.id, run.pending[0].id, action, **details)
        return self.agent.resume(run.id)


@pytest.fixture
def desk():
    return Desk()
