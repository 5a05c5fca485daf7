"""Test an agent's tools with no model and no network. Run this file with pytest."""

from footwork import Agent, ToolError
from footwork.models import Scripted


def test_a_sold_out_order_is_explained_and_a_smaller_one_goes_through():
    stock = {"tea": 2}

    def order(item: str, count: int) -> str:
        """Order an item from the shop."""
        if count > stock[item]:
            raise ToolError(f"Only {stock[item]} left.")
        stock[item] -= count
        return "Ordered."

    model = Scripted(
        [
            'Action: order\nAction Input: {"item": "tea", "count": 5}',
            'Action: order\nAction Input: {"item": "tea", "count": 2}',
            "Final Answer: I ordered the last two.",
        ]
    )
    run = Agent(model, tools=[order]).run("Order five boxes of tea, or as many as there are.")

    assert run.status == "done"
    assert "Only 2 left." in run.calls[0].result
    assert stock == {"tea": 0}
