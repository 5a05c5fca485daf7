"""What the guard found, and what a run really did, in the API and on the page."""

import json
import os

import browsing
import pytest
from browsing import TOOLS, box, choose, press, status, step
from playwright.sync_api import expect
from support import act, eventually, final, script

chromium, console = browsing.chromium, browsing.console

SMALL = """
from dataclasses import replace
from pathlib import Path
from footwork.models import Scripted

class Small(Scripted):
    async def open(self):
        return replace(await super().open(), small=True)

def make(name, **settings):
    model = Small.from_file(Path(name))
    model.name = f"small:{name}"
    return model
"""
SHOP = '''
from footwork import tool

@tool(read_only=True)
def orders(customer: str) -> list[dict]:
    """Find a customer's orders."""
    return [
        {"id": "O709", "customer": "Blue Heron Hotel", "state": "delivered 9 April", "total": "165.00"},
        {"id": "O712", "customer": "Blue Heron <b class=mine>Cafe</b>", "state": "baking", "total": "48.00"},
    ]

def refund(order: str) -> str:
    """Refund an order."""
    return f"Refunded {order}."
'''
LOOK, REFUND, TASK = act("orders", customer="Blue Heron"), act("refund", order="O709"), "Refund Blue Heron."


@pytest.fixture
def serve_small(serve, tmp_path):
    """Serves the shop with a script that counts as a small model."""
    (info := tmp_path / "site" / "small-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: small\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[footwork.models]\nsmall = small:make\n")
    (info.parent / "small.py").write_text(SMALL)
    env = {"PYTHONPATH": os.pathsep.join([str(info.parent), os.environ.get("PYTHONPATH", "")])}

    def start(*replies, flags=()):
        script(tmp_path, *replies)
        return serve(model="small:script.json", tools=SHOP, env=env, flags=["--strategy", "react", *flags])

    return start


def codes(findings):
    return [finding["code"] for finding in findings]


def outcomes(effects):
    return [(effect["name"], effect["outcome"]) for effect in effects]


def decide(server, run, action, **details):
    return server.act(run, "decisions", call_id=run["pending"][0]["id"], action=action, **details)


def key(page, *keys):
    """Presses keys once the card has been there long enough to take them."""
    page.wait_for_timeout(600)
    for one in keys:
        page.keyboard.press(one)


def test_the_api_gives_doubts_rows_and_effects(serve_small):
    server = serve_small(LOOK, act("refund", order="O999"), REFUND, final("Refunded."), final("Welcome."))
    run = server.run(TASK)
    assert codes(run["steps"][1]["calls"][0]["doubts"]) == ["unknown_id"]
    (call,) = run["pending"]
    (doubt,) = [one for one in call["doubts"] if one["code"] == "one_of_several"]
    assert doubt["values"]["count"] == 2 and "O709" in doubt["text"]["zh"] != doubt["text"]["en"]
    (origin,) = call["origins"]
    assert (origin["value"], origin["count"], origin["row"][:16]) == ("O709", 2, "Blue Heron Hotel")

    unchanged = {"arguments": {"order": "O709"}}
    assert server.post(f"/runs/{run['id']}/previews", call_id=call["id"], **unchanged)["gets"] == {"order": '"O709"'}
    run = decide(server, run, "edit", **unchanged)
    assert run["decisions"] == {call["id"]: "allow"} and not run["steps"][2]["calls"][0]["edited"]
    assert (outcomes(run["effects"]), outcomes(run["not_done"])) == ([("refund", "done")], [("refund", "not_run")])
    later = server.run("Thanks.", after=run["id"])
    assert (later["effects"], later["earlier"][0]["effects"]) == ([], run["effects"])


def test_the_card_shows_rows_and_doubts_and_the_answer_what_was_done(serve_small, console):
    server = serve_small(LOOK, act("refund", order="O999"), REFUND, final("Refunded."), final("Welcome."))
    run = server.run(TASK)
    for language, locale in (("zh", "zh-CN"), ("en", "en-US")):
        page = console(server, run, locale=locale)
        expect(page.locator(".origin")).to_contain_text("O709: Blue Heron Hotel, delivered 9 April, 165.00")
        expect(page.locator(".origin li")).to_contain_text(["O712, Blue Heron <b class=mine>Cafe</b>"])
        expect(page.locator(".card .findings li")).to_have_text(
            [doubt["text"][language] for doubt in run["pending"][0]["doubts"]]
        )
    expect(step(page, 2).locator(".call")).to_have_css("text-decoration-line", "line-through")
    expect(step(page, 2).locator("[data-code=unknown_id]")).to_be_visible()
    key(page, "n")
    page.keyboard.type("any day but yesterday")
    page.keyboard.press("Control+Enter")
    expect(step(page, 3)).to_contain_text("Reason: any day but yesterday")
    expect(page.locator(".effects")).to_contain_text("Nothing was changed.")  # Whatever the answer says.

    page = console(server, run := server.run(TASK))
    key(page, "a")
    expect(page.locator(".effects .call")).to_have_text(['refund(order="O709")'])
    box(page, "Follow up").fill("Thanks.")
    press(page, "Send")
    expect(page.locator(".earlier .effects .call")).to_have_text(['refund(order="O709")'])
    expect(page.locator(".effects")).to_have_count(1)
    assert server.run(TASK)["status"] == "done"  # The tool is allowed for good.


def test_a_key_answers_only_the_card_that_it_was_meant_for(serve, console):
    server = serve(*(act("refund", order=order, amount=1) for order in "ABCD"), final(), tools=TOOLS)
    run = server.run()
    page = console(server, run)
    card, sent = page.locator(".card"), []
    page.on("request", lambda request: request.url.endswith("/decisions") and sent.append(request.post_data_json))
    expect(card).to_be_visible()
    key(page, "Control+y", "Alt+y", "Meta+y", "Shift+Y")
    page.get_by_role("searchbox").press_sequentially("yan")
    page.locator(".next").focus()
    assert sent == []

    page.keyboard.down("y")
    expect(card).to_contain_text('order="B"')
    page.wait_for_timeout(600)
    page.keyboard.down("y")  # It repeats.
    page.keyboard.up("y")
    key(page, "e", "End", "y")
    expect(box(page, "order")).to_have_value("By")
    page.locator(".next").focus()
    key(page, "y")  # It would pass over the edit, so it only closes that.
    expect(card.get_by_role("button", name="Approve and run")).to_be_visible()
    assert len(sent) == 1

    # A second press that comes just as the next card does.
    page.evaluate("""() => new MutationObserver((_, observer) => {
        observer.disconnect();
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "y", bubbles: true }));
    }).observe(document.querySelector(".next"), { childList: true })""")
    key(page, "y")
    expect(card).to_contain_text('order="C"')
    key(page, "n")
    decide(server, server.settled(run), "deny")  # Elsewhere, while a correction is being typed here.
    expect(card).to_contain_text('order="D"')
    key(page, "a", "y")
    assert [one["action"] for one in sent] == ["allow", "allow"] and server.settled(run)["status"] == "waiting"


def test_a_call_that_was_cut_off_is_never_forgotten(serve, console):
    call = act("wait_for", name="go")
    server = serve(call, call, call, final(), tools=TOOLS)
    run = server.post("/runs", task="Go.")
    eventually(lambda: server.get(f"/runs/{run['id']}/events")[-1]["type"] == "Begun")
    page = console(server, run)
    press(page, "Cancel run")
    expect(page.locator(".card")).to_be_visible()
    press(page, "Cancel run")
    expect(page.locator(".effects [data-outcome=uncertain]")).to_contain_text("may have taken effect")
    expect(step(page, 1)).to_contain_text("may have taken effect")
    (server.folder / "go").touch()
    box(page, "Follow up").fill("Again.")
    press(page, "Send")
    expect(page.locator(".card [data-code=maybe_done]")).to_be_visible()

    skipped = decide(server, server.act(run, "resume"), "skip")
    page = console(server, skipped)
    expect(page.locator(".card [data-code=maybe_done]")).to_be_visible()
    expect(page.locator(".card")).not_to_contain_text("already made")


def test_a_call_can_be_denied_after_its_default_has_changed(serve):
    calls = [act("refund", order="A", amount=1), act("refund", order="A", amount=1, note="late")]
    server = serve(*calls, final(), tools=TOOLS)
    run, other = server.run(), server.run()
    (server.folder / "tools.py").write_text(TOOLS.replace('= "none"', '= "urgent"'))
    server.restart()
    allowed = server.http.post(
        f"/api/runs/{run['id']}/decisions", json={"call_id": run["pending"][0]["id"], "action": "allow"}
    )
    assert allowed.status_code == 400
    run = decide(server, decide(server, run, "deny", reason="Say that it is late."), "allow")
    assert (run["status"], outcomes(run["effects"])) == ("done", [("refund", "done")])
    assert outcomes(decide(server, other, "edit", arguments={"note": "none"})["effects"]) == [("refund", "done")]


def test_an_escalated_step_says_why_and_starts_from_the_models_call(serve_small, console):
    server = serve_small(LOOK, REFUND, REFUND, final("Refunded."), flags=["--escalate", "human"])
    run = server.run(TASK)
    escalation = run["steps"][1]["escalation"]
    assert escalation["proposed"]["arguments"] == {"order": "O709"} and "doubted_call" in codes(escalation["findings"])
    page = console(server, run)
    expect(page.locator(".card [data-code=one_of_several]")).to_be_visible()
    expect(page.locator(".proposed .call")).to_have_text('refund(order="O709")')
    expect(box(page, "order")).to_have_value("O709")
    press(page, "Hand back to the model")
    expect(page.locator(".card .again")).to_be_visible()
    press(page, "Send call")
    expect(step(page, 2).locator(".result")).to_have_text("Refunded O709.")
    page = console(server, run, locale="zh-CN")
    expect(step(page, 2).locator("[data-code=one_of_several]")).to_contain_text("之一")


def test_a_failing_models_error_is_shown_and_a_step_that_is_handed_back_is_its_own(serve, console):
    server = serve(act("a"), act("b"), act("echo", text="hi"), tools=TOOLS, flags=["--escalate", "human"])
    run = server.run()
    assert codes(run["steps"][2]["escalation"]["findings"]) == ["missed_twice"]
    run = server.act(run, "hand-back")
    assert (run["steps"][2]["escalated"], run["steps"][2]["escalation"]) == ("", None)
    page = console(server, run)
    expect(page.locator(".card [data-code=failed]")).to_contain_text("The script ran out")
    expect(step(page, 3)).not_to_contain_text("Escalated")


def test_a_corrected_answer_is_taught_with_its_look_ups(serve):
    looks = [act("echo", text="C-77"), act("echo", text="in transit")]
    server = serve(*looks, final("No."), tools=TOOLS, flags=["--lessons", "lessons.jsonl"])
    fork = server.act(server.run("Has my parcel left?"), "forks", at=3)
    fork = server.act(fork, "replies", answer="Yes, it has shipped")
    assert [call["result"] for call in server.post(f"/runs/{fork['id']}/teach")["calls"]] == ["C-77", "in transit"]

    # Nor need a later call repeat a word of the look-up that it rests on.
    fork = server.act(server.run("Is C-77 here? Tell Ann."), "forks", at=3)
    fork = server.act(fork, "replies", call={"name": "wait_for", "arguments": {"name": "tools.py"}})
    fork = server.act(fork, "replies", answer="Told.")
    assert len(server.post(f"/runs/{fork['id']}/teach")["calls"]) == 3


def test_the_lessons_page_says_what_the_model_is_shown(serve, console, tmp_path):
    number = 9400111899223197428490
    lessons = [
        {"task": "Track it", "calls": [], "answer": "Old."},
        {"task": "Track it", "calls": [{"name": "refund", "arguments": {"order": "A", "amount": number}}]},
        {"task": "Track it", "calls": [{"name": "gone"}]},
    ]
    (tmp_path / "lessons.jsonl").write_text("\n".join(json.dumps({"answer": "New."} | one) for one in lessons))
    server = serve(final(), tools=TOOLS, flags=["--lessons", "lessons.jsonl"])
    assert [one["status"] for one in server.get("/lessons")] == ["replaced", "in_use", "skipped"]
    run = server.run("Mine", seat="human")
    page = console(server, run)
    choose(page, "Give the answer")
    box(page, "Answer").fill("Done by hand.")
    press(page, "Send answer")
    press(page, "Teach")
    expect(page.locator(".lesson")).to_be_visible()
    page.reload()
    expect(status(page)).to_have_text("Done")
    expect(page.get_by_role("button", name="Teach")).to_have_count(0)
    assert server.settled(run)["lessons"] == []

    page.get_by_role("link", name="All lessons").click()
    expect(page.locator(".lesson .warning")).to_have_count(2)
    expect(page.locator("[data-status=in_use] .call")).to_contain_text(str(number))
    press(page.locator(".lesson").first, "Remove")
    press(page, "Keep it")
    assert len(server.get("/lessons")) == 4
