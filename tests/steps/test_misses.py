"""After a look-up that brought nothing, the model is steered to a better one."""

import pytest

from footwork import ToolError, tool

FIND = 'Call: find_customer {"name": "%s"}'
DONE = "Answer in English: Done."


def test_a_name_that_the_user_did_not_write_is_pointed_out(shop):
    shop.run("艾达欠多少？", FIND % "Aida", FIND % "Ada", DONE)
    assert shop.model.saw('Thought: That found nothing. The user did not write "Aida", but')


def test_the_users_own_word_is_not_blamed(shop):
    shop.run("What does Bo owe?", FIND % "Bo", FIND % "Ada", DONE)
    assert shop.model.saw("Thought: That found nothing.") and not shop.model.saw("did not write")


@pytest.mark.parametrize(
    ("result", "is_a_miss"),
    [({"emails": []}, True), ({"emails": [], "total": 0}, True), ({"allergies": [], "name": "Rex"}, False)],
)
def test_an_empty_list_is_a_miss_though_it_is_wrapped(shop, result, is_a_miss):
    @tool(read_only=True)
    def search() -> dict:
        """Search."""
        return result

    shop.tools.append(search)
    shop.run("Any news of Ada?", "Call: search {}", FIND % "Ada", DONE)
    assert shop.model.saw("Thought: That found nothing.") == is_a_miss


def test_a_second_miss_points_to_another_tool(shop):
    @tool(read_only=True)
    def find_supplier(name: str) -> str:
        """Find a supplier."""
        raise ToolError("no such supplier")

    shop.tools.append(find_supplier)
    misses = [f'Call: find_supplier {{"name": "{name}"}}' for name in ("Ada Byron", "Ada")]
    shop.run("Who is Ada Byron?", *misses, FIND % "Ada", DONE)
    assert shop.model.saw("Thought: That failed. find_supplier does not have it, so I try the tool")


def test_the_look_ups_are_recalled_when_an_identifier_is_lacking(shop):
    email = 'Call: send_email {"to": "%s", "body": "Hello"}'
    lines = email % "a@example.org", FIND % "Ada", email % "ada@example.com", DONE
    shop.run("Say hello to Ada.", *lines, actions="send_email")
    assert shop.model.saw("Note: These tools are not tried yet:\n  find_customer(name: str): Find customers by name.")
    assert shop.effects == [("send_email", "ada@example.com", "Hello")]


def test_a_failed_action_is_not_urged_again(shop):
    shop.run("Refund C17 5000.", 'Call: refund {"customer_id": "C17", "amount": 5000}', DONE, actions="refund")
    assert "thought" not in [request.purpose for request in shop.model.requests]
