"""What a person approves is what runs, and it runs once."""

import browsing
import postgres
from browsing import TOOLS, box, choose, press, start, status, step
from playwright.sync_api import expect
from support import act, final

chromium, console, serve, postgres_url = browsing.chromium, browsing.console, browsing.serve, postgres.postgres_url


def use(page, name, label):
    page.locator(f"[data-path={name}]").get_by_label("What to send").select_option(label=label)


def test_empty_null_and_left_out_are_three_things(serve, console):
    given = {"cc": ["eve"], "sign": "Bo"}
    calls = [act("notify", text=text, **given) for text in "abc"]
    server = serve(*calls, act("notify", text="d"), final(), tools=TOOLS)
    page = console(server, server.run())

    choose(page, "Edit")
    press(page, "Remove 1")
    box(page, "text").first.fill("")
    box(page, "sign").fill("")
    expect(page.locator(".preview .call")).to_have_text('notify(text="", cc=[], sign="", tag="", meta={})')
    press(page, "Run with these arguments")
    expect(step(page, 1).locator(".result")).to_have_text("('', [], '', '', {})")

    expect(page.locator(".card")).to_contain_text('text="b"')
    choose(page, "Edit")
    use(page, "sign", "null")
    press(page, "Run with these arguments")
    expect(step(page, 2).locator(".result")).to_have_text("('b', ['eve'], None, '', {})")

    expect(page.locator(".card")).to_contain_text('text="c"')
    choose(page, "Edit")
    use(page, "cc", 'The default: ["boss"]')
    use(page, "sign", 'The default: "Ann"')
    press(page, "Run with these arguments")
    expect(step(page, 3).locator(".result")).to_have_text("('c', ['boss'], 'Ann', '', {})")

    expect(page.locator(".card")).to_contain_text('text="d"')
    expect(page.locator(".card .defaults code")).to_have_text('cc=["boss"], sign="Ann", tag="", meta={}')


def test_a_called_agents_call_shows_all_that_its_function_gets(serve, console):
    call = act("wire", to={"name": "A\u200bn"}, on="2031-03-14", memo="a\r\nb")
    tools = f"""
import datetime, uuid
from pydantic import BaseModel, Field
from footwork import Agent, tool
from footwork.models import Scripted

class Payee(BaseModel):
    name: str
    trusted: bool = True
    key: str = Field(default_factory=lambda: uuid.uuid4().hex)

@tool(approval=True)
def wire(to: Payee, on: datetime.date, memo: str, fee: int | str = 1) -> str:
    return repr((to.name, str(on), memo, fee))

TOOLS = [Agent(Scripted([{call!r}, "Final Answer: sent"]), [wire]).as_tool("bank", "Pays.")]
"""
    server = serve(act("bank", task="Pay An."), final(), tools=tools)
    page = console(server, server.run())
    gets = r'to={"name": "A\u200bn", "trusted": true, "key": "<new each time>"}, fee=1'
    expect(page.locator(".card .defaults code")).to_have_text(gets)

    choose(page, "Edit")
    page.locator("[data-name=fee]").fill("null")
    press(page, "Run with these arguments")
    expect(page.locator("[data-path=fee]").get_by_role("alert")).to_have_text("fee cannot be null.")
    page.locator("[data-name=fee]").fill("1e3")
    expect(page.locator(".preview .call")).to_contain_text("fee=1000)")
    page.locator("[data-name=on]").fill("tomorrow")
    press(page, "Run with these arguments")
    expect(page.locator("[data-path=on]").get_by_role("alert")).to_contain_text("valid date")
    page.locator("[data-name=on]").fill("2031-03-15")
    page.locator("[data-name=memo]").fill("a\nb!")
    press(page, "Run with these arguments")
    expect(status(page)).to_have_text("Done")
    page.get_by_role("link", name="Open the agent").click()
    expect(step(page, 1).locator(".result")).to_have_text(repr(("A\u200bn", "2031-03-15", "a\r\nb!", 1000)))


def test_numbers_keep_their_digits(serve, console):
    long = 12345678901234567891
    server = serve(act("notify", text="a", meta={"id": long, "rate": 1.0}), final(), tools=TOOLS)
    page = console(server, server.run())
    choose(page, "Edit")
    expect(box(page, "meta")).to_have_value(f'{{"id":{long},"rate":1.0}}')
    box(page, "tag").fill("3.10")
    box(page, "meta").fill(f'{{"id": {long}, "rate": 1.0, "python": 3.10}}')
    press(page, "Run with these arguments")
    expect(page.locator("[data-path=meta]").get_by_role("alert")).to_contain_text("3.10 would become 3.1")
    box(page, "meta").fill(f'{{"id": {long}, "rate": 1.0, "python": "3.10"}}')
    press(page, "Run with these arguments")
    meta = {"id": long, "rate": 1.0, "python": "3.10"}
    expect(step(page, 1).locator(".result")).to_have_text(repr(("a", ["boss"], "Ann", "3.10", meta)))


def test_the_servers_objection_stands_under_its_field(serve, console):
    tools = """
from typing import Annotated
from pydantic import Field
from footwork import tool

@tool(approval=True)
def order(counts: list[Annotated[int, Field(ge=1)]], note: str) -> str:
    return "ok"
"""
    server = serve(act("order", counts=[1, 2], note="n"), final(), tools=tools)
    page = console(server, server.run())
    choose(page, "Edit")
    box(page, "Item 2").fill("0")
    press(page, "Run with these arguments")
    expect(page.locator('[data-path="counts[1]"]').get_by_role("alert")).to_contain_text("must be at least 1")
    expect(box(page, "Item 2")).to_be_focused()

    press(step(page, 1), "Fork and take the seat")
    press(page, "Send call")
    expect(page.locator("[data-path=note]").get_by_role("alert")).to_have_text("Fill in note.")
    press(page, "Add an item")
    page.keyboard.type("-1")
    box(page, "note").fill("n")
    press(page, "Send call")
    expect(page.locator('[data-path="counts[0]"]').get_by_role("alert")).to_contain_text("must be at least 1")


def test_a_call_that_is_still_at_work_says_so_and_nothing_is_chosen(serve, console):
    server = serve(act("wait_for", name="go"), final(), tools=TOOLS + "TOOLS = [tool(wait_for, timeout=0.1)]")
    page = console(server, server.run())
    card = page.locator(".card")
    expect(card.get_by_role("heading")).to_have_text("This call is still running")
    expect(card.get_by_role("radio")).to_have_count(2)
    (server.folder / "go").touch()
    expect(card.get_by_role("radio", name="Retry")).to_be_visible()
    expect(card.get_by_role("radio", checked=True)).to_have_count(0)
    expect(card.get_by_role("button")).to_have_count(0)


def test_a_late_denial_is_told_that_the_call_ran(serve, console):
    server = serve(act("refund", order="A", amount=1), final(), tools=TOOLS)
    run = server.run()
    watching, behind = console(server, run), console(server, run)
    behind.route("**/stream?*", lambda route: None)  # It hears of nothing until it asks.
    behind.reload()
    choose(behind, "Deny")
    server.act(run, "decisions", call_id=run["pending"][0]["id"], action="allow")
    press(behind, "Deny the call")
    for page in (watching, behind):
        expect(page.locator(".elsewhere")).to_have_text("refund was approved elsewhere first, and the call ran.")


def test_an_edit_that_comes_second_is_told_so(serve, console):
    server = serve(act("refund", order="A", amount=1), final(), tools=TOOLS)
    run = server.run()
    page = console(server, run)

    def overtake(route):
        server.act(run, "decisions", call_id=run["pending"][0]["id"], action="edit", arguments={"amount": 2})
        route.continue_()

    page.route("**/decisions", overtake)
    choose(page, "Edit")
    box(page, "amount").fill("3")
    press(page, "Run with these arguments")
    expect(page.locator(".elsewhere")).to_contain_text("and the call ran. A person edited these arguments.")


def test_start_pressed_again_after_a_lost_reply_starts_one_run(serve, console):
    server = serve(final())
    page = console(server)
    page.route("**/api/runs", lambda route: (route.fetch(), route.abort()), times=1)
    start(page, "Pay the rent.")
    expect(page.get_by_role("alert")).to_contain_text("did not respond")
    page.reload()
    press(page, "Start")
    expect(status(page)).to_have_text("Done")
    assert len(server.get("/runs")["runs"]) == 1

    page.route("**/forks", lambda route: (route.fetch(), route.abort()), times=1)
    press(page, "Fork and take the seat")
    expect(step(page, 1).get_by_role("alert")).to_contain_text("did not respond")
    press(page, "Fork and take the seat")
    expect(status(page)).to_have_text("Waiting")
    assert len(server.get("/runs")["runs"]) == 2


def test_a_link_never_gives_another_runs_file(serve, console):
    server = serve(act("pdf", text="Hi", filename="report.pdf"), final(), flags=["-t", "pdf"])
    page = console(server, server.run())
    (server.folder / "report.pdf").unlink()
    assert [file["name"] for file in server.run()["files"]] == ["report.pdf"]
    page.get_by_role("link", name="Download report.pdf").click()
    expect(step(page, 1).get_by_role("alert")).to_contain_text("removed or replaced")
    page.reload()
    expect(step(page, 1)).to_contain_text("Saved to report.pdf.")
    expect(page.get_by_role("link", name="Download")).to_have_count(0)
