from datetime import date

from standins.scribe import document

from footwork import tool
from footwork.core.text import tokens

DONE = "Answer in English: Done."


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
    assert "{part: bolt-4321, bin: 30247}" in last and "of 5000 lines are shown" in last
    assert tokens(last) < 8192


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
