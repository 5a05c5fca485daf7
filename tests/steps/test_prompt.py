import json
from datetime import date

import pytest
from standins.scribe import Scribe, document, plan

from footwork import Agent, tool
from footwork.core.model import Reply
from footwork.core.text import tokens
from footwork.strategies.results import excerpt, readable
from footwork.toolbox import pdf

DONE = "Answer in English: Done."
LONG_NOTE = "She is a good customer. " * 30
FIND = 'Call: find_customer {"name": "%s"}'


def test_instructions_are_cached_and_the_date_is_not(shop):
    shop.run("Hi.", DONE, instructions="Sign as Bo.")
    for request in shop.model.requests[1:]:  # The first asks only what kind of request it is.
        standing = "".join(message.text for message in request.messages[: request.standing])
        assert "Sign as Bo." in standing and str(date.today()) not in standing
        assert str(date.today()) in document(request)


def test_a_chat_is_answered_from_the_request_and_not_the_models_summary(shop):
    shop.run("Hi.", DONE)
    assert "GOAL" not in document(shop.model.requests[-1])


def test_a_long_result_keeps_the_lines_that_were_asked_about(shop):
    @tool(read_only=True)
    def list_parts() -> list[dict]:
        """List every part."""
        return [{"part": f"bolt-{n}", "bin": n * 7} for n in range(5000)]

    shop.tools = [list_parts]
    shop.run("Where is bolt-4321?", "Call: list_parts", DONE)
    last = document(shop.model.requests[-1])
    assert "Result: part|bin\n" in last and "  bolt-4321|30247\n" in last and "of 5001 lines are shown" in last
    assert tokens(last) < 8192


def test_only_tools_with_real_actions_get_the_long_examples(shop):
    shop.run("Hi.", DONE)
    with_actions = tokens(shop.model.requests[-1].messages[0].text)
    shop.tools = [shop.tools[0], pdf]
    shop.run("Hi.", DONE)
    assert tokens(shop.model.requests[-1].messages[0].text) < with_actions / 2


def test_a_shortened_table_keeps_its_rows_whole():
    rows = [{"name": f"Dr. No{n}x", "firm": "Acme Inc. 公司。欧洲", "owes": n} for n in range(400)]
    shown = excerpt(readable(json.dumps(rows)), "What does No321x owe?", 200).splitlines()
    assert shown[0] == "name|firm|owes" and "Dr. No321x|Acme Inc. 公司。欧洲|321" in shown


def test_fifty_wordy_tools_fit_in_a_small_context(shop):
    def made(number):
        def function(query: str, limit: int = 10) -> str:
            return "found"

        return tool(function, name=f"search_{number}", description="Search an archive. " * 40, read_only=True)

    shop.tools = [made(number) for number in range(50)]
    run = shop.run("Search archive 41.", 'Call: search_41 {"query": "a"}', DONE, context=4096)
    assert run.calls[0].result == "found"
    assert max(tokens(document(request)) for request in shop.model.requests) < 4096


def test_a_long_conversation_keeps_its_latest_turns(shop):
    run = None
    for number in range(30):
        run = shop.run(f"Turn {number}. " + "Some words. " * 60, DONE, after=run)
    last = document(shop.model.requests[-1])
    assert "Turn 28." in last and "Turn 2." not in last


def test_a_question_that_searches_again_does_not_reread_a_long_result(shop):
    shop.note = LONG_NOTE
    first = shop.run("What does Ada owe?", FIND % "Ada", DONE, look_ups="find_customer")
    shop.run("And Pereira?", FIND % "Pereira", DONE, look_ups="find_customer", after=first)
    assert shop.model.saw('Earlier call: find_customer {"name": "Ada"}\n') and not shop.model.saw("ada@example.com")


@pytest.mark.parametrize(
    ("lines", "planned"),
    [
        ([], {}),
        (["Ask in English: How much?"], {"look_ups": "find_customer", "actions": "refund"}),
        (['Call: get_card {"email": "ada@example.com"}'], {"look_ups": "get_card"}),
        ([FIND % "her", FIND % "Ada"], {"look_ups": "find_customer"}),
    ],
)
def test_any_other_turn_sees_the_earlier_results_but_only_after_its_plan(shop, lines, planned):
    @tool(read_only=True)
    def get_card(email: str) -> str:
        """Get a customer's card."""
        return "gold"

    shop.tools, shop.note = [*shop.tools, get_card], LONG_NOTE
    first = shop.run("What does Ada owe?", FIND % "Ada", DONE, look_ups="find_customer")
    shop.run("Go on with her.", *lines, DONE, after=first, **planned)
    saw_it = [request.purpose for request in shop.model.requests if "gave [{id: C17" in document(request)]
    assert "answer" in saw_it and "plan" not in saw_it


def test_an_answer_that_ends_at_its_first_line_break_is_begun_on_the_next_line():
    class Poet(Scribe):
        async def reply(self, request, emit):
            if request.purpose != "answer":
                return await super().reply(request, emit)
            return Reply(" Rain falls,\n  night calls." if request.prefill.endswith(":\n ") else " \n")

    assert Agent(Poet(*plan(), DONE)).run("Write a poem.").answer == "Rain falls,\nnight calls."
