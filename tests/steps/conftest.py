import pytest
from standins.scribe import Scribe, plan

from footwork import Agent, tool
from footwork.runtime.replay import replay


class Shop:
    """A few tools, and a run of `steps` on them in which the model writes the given lines."""

    def __init__(self):
        self.effects, self.note = [], "none"

        @tool(read_only=True)
        def find_customer(name: str) -> list[dict]:
            """Find customers by name."""
            ada = {"id": "C17", "email": "ada@example.com", "owes": 186.5, "note": self.note}
            twins = [{"id": "C20", "name": "Ines Pereira"}, {"id": "C21", "name": "Tomas Pereira"}]
            return {"Ada": [ada], "Pereira": twins, "Ines Pereira": twins[:1]}.get(name, [])

        def send_email(to: str, body: str) -> str:
            """Send an email."""
            self.effects.append(("send_email", to, body))
            return "sent"

        def refund(customer_id: str, amount: float) -> str:
            """Refund a customer."""
            if amount > 1000:
                raise ValueError("over the limit")
            self.effects.append(("refund", customer_id, amount))
            return "refunded"

        def get_hours() -> str:
            """Get the opening hours."""
            return "9 to 17"

        self.tools = [find_customer, send_email, refund, get_hours]

    def run(
        self,
        task,
        *lines,
        look_ups="nothing",
        actions="nothing",
        language="English",
        after=None,
        context=8192,
        kind="order",
        material="",
        answers=(),
        **options,
    ):
        """`answers` are a person's, in order: "allow", "always", or "deny" and any correction."""
        self.model = Scribe(*plan(look_ups, actions, language), *lines, context=context, kind=kind)
        self.agent, self.questions = Agent(self.model, self.tools, **options), []
        run = self.agent.run(task, after=after, material=material)
        for answer in answers:
            action, _, correction = answer.partition(" ")
            self.questions.append([doubt.code for doubt in run.pending[0].doubts])
            self.agent.decide(run.id, run.pending[0].id, action, reason=correction)
            run = self.agent.resume(run.id)
        if after is None:  # A later turn's events are only a part of the run.
            assert replay(run.events) is None
        return run


@pytest.fixture
def shop():
    return Shop()
