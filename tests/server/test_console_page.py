"""What holds on every page: nothing is lost, text stays text, and any keyboard, screen and language will do."""

import re
from importlib.resources import files
from pathlib import Path

import browsing
import pytest
from browsing import TOOLS, box, choose, press, start, status, step
from playwright.sync_api import expect
from support import act, final

import footwork
from footwork._support import paths

chromium, console = browsing.chromium, browsing.console

MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script><b class=mine>&amp;</b>"


def test_a_dropped_file_goes_with_the_task(serve, console):
    page = console(serve(act("python", code="a = 1\nif a:\n    print(a)"), final(), flags=["-t", "python"]))
    dropped = page.evaluate_handle(
        "() => { const all = new DataTransfer(); all.items.add(new File(['租金 4200'], '信.txt')); return all }"
    )
    box(page, "What should be done?").dispatch_event("drop", {"dataTransfer": dropped})
    expect(page.locator(".attached")).to_contain_text("信.txt")
    start(page, "Sum it up.")
    expect(page.locator("h1.task")).to_contain_text("租金 4200")
    assert step(page, 1).locator("pre.code").inner_text() == "a = 1\nif a:\n    print(a)"


def test_a_reload_keeps_the_place_and_what_was_typed(serve, console):
    server = serve(final(), tools=TOOLS)
    page = console(server)
    box(page, "What should be done?").fill("Half a ta")
    page.reload()
    expect(box(page, "What should be done?")).to_have_value("Half a ta")
    press(page, "Play the model")

    page.get_by_label("Tool", exact=True).select_option("book")
    press(page, "Add an item")
    box(page, "name").fill("An")
    choose(page, "Write ReAct text")
    box(page, "Reply").fill("Thought: hm")
    page.reload()
    expect(box(page, "Reply")).to_have_value("Thought: hm")
    choose(page, "Call a tool")
    expect(box(page, "name")).to_have_value("An")
    page.get_by_role("link", name="New task").click()
    expect(box(page, "What should be done?")).to_have_value("")


def test_a_long_run_loads_prompts_on_demand_and_keeps_its_place(serve, console):
    replies = [act("echo", text=str(n)) for n in range(1, 1000)]
    server = serve(*replies, final(), tools=TOOLS, flags=["--max-steps", 1000])
    page = console(server)
    start(page, "Count.")
    # Each miss of an `expect` describes the whole page, which takes seconds on this one. So wait first.
    answer, prompt = page.locator(".answer"), step(page, 700).locator(".messages").first
    answer.wait_for(timeout=180_000)
    expect(answer).to_be_in_viewport()

    fetched = []
    page.on("request", lambda request: "/passes/" in request.url and fetched.append(request.url.rpartition("/")[2]))
    page.reload()
    answer.wait_for()
    expect(page.locator(".step")).to_have_count(1000)
    step(page, 700).locator("button").first.click()
    assert prompt.text_content().endswith("Observation: 699")
    assert fetched == ["700"]

    prompt.scroll_into_view_if_needed()
    expect(prompt).to_be_in_viewport()
    page.reload()
    prompt.wait_for()
    expect(prompt).to_be_in_viewport()


def test_markup_stays_text(serve, console):
    tools = f"""
from typing import Literal
from footwork import tool

@tool(approval=True, description={MARKUP!r})
def echo(text: Literal[{MARKUP!r}, "b"], fail: bool = False) -> str:
    if fail:
        raise ValueError(text)
    return text
"""
    calls = [f"Thought: {MARKUP}\n" + act("echo", text=MARKUP, fail=fail) for fail in (False, True)]
    page = console(serve(*calls, final(MARKUP), tools=tools))

    def shown(selector):
        expect(page.locator(selector).last).to_contain_text(MARKUP)
        expect(page.locator("body script, .mine, img[src=x]")).to_have_count(0)

    shown(".tools")
    start(page, MARKUP)
    shown(".card .call")
    press(page, "Approve and run")
    expect(page.locator(".card")).to_contain_text("fail=true")
    press(page, "Approve and run")
    for selector in (".answer", "h1", "nav .title", "p.thought", ".result.ok", ".result.failed", ".step details pre"):
        shown(selector)
    press(step(page, 2), "Prompt and reply")
    shown(".pass .messages[aria-label=Prompt]")
    press(step(page, 2), "Fork and take the seat")
    for selector in (".card .messages", ".card .note.text", ".card select[data-name=text]"):
        shown(selector)


def tab_to(page, locator):
    expect(locator).to_be_visible()
    for _ in range(40):
        if locator.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab never reached {locator}")


def test_the_keyboard_is_enough(serve, console):
    calls = [act("refund", order=order, amount=1) for order in "AB"]
    page = console(serve(*calls, final(), tools=TOOLS))
    keys = page.keyboard
    keys.type("Refund both.")
    keys.press("Control+Enter")
    tab_to(page, page.get_by_role("button", name="Approve and run"))
    keys.press("Enter")
    expect(page.locator(".card")).to_contain_text('order="B"')
    expect(page.locator(".next")).to_be_focused()  # Where one Enter too many approves nothing.
    for key in ("Tab", "ArrowRight", "ArrowRight", "Tab", "n", "o", "Control+Enter"):
        keys.press(key)
    expect(step(page, 2)).to_contain_text("Reason: no")
    expect(status(page)).to_have_text("Done")

    tab_to(page, step(page, 1).get_by_role("button", name="Fork and take the seat"))
    keys.press("Enter")
    tab_to(page, box(page, "text"))
    keys.type("by keys")
    keys.press("Control+Enter")
    expect(step(page, 1).locator(".result")).to_have_text("by keys")


def test_a_narrow_dark_screen_in_chinese(serve, console):
    server = serve(act("echo", text="x" * 3000), act("refund", order="长" * 200, amount=1), final(), tools=TOOLS)
    server.run("退款 " + "w" * 300)
    page = console(server, width=375, height=667, locale="zh-CN", color_scheme="dark")

    def fits():
        return page.evaluate("document.documentElement.scrollWidth") <= 375

    assert fits() and page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(23, 25, 27)"
    expect(page.locator("nav")).to_be_hidden()
    press(page, "运行记录 1")
    page.get_by_role("link", name="退款").click()
    choose(page, "修改")
    press(step(page, 1), "提示词与回复")
    expect(page.get_by_role("group", name="原始回复")).to_be_visible()
    step(page, 1).get_by_role("button", name="显示全部 3,000 个字符").click()
    expect(step(page, 1).locator(".result")).to_have_text("x" * 3000)
    assert fits()

    press(page, "English")
    expect(page.get_by_role("button", name="Run with these arguments")).to_be_visible()
    assert fits()


def test_the_list_keeps_its_place_on_a_phone(serve, console):
    server = serve(final("ok"))
    for n in range(30):
        server.run(f"Chore {n}")
    page = console(server, width=375, height=667)
    press(page, "Runs")
    page.get_by_role("link", name="Chore 3 ").click()
    expect(page.locator("h1")).to_have_text("Chore 3")
    page.go_back()
    expect(page.get_by_role("link", name="Chore 3 ")).to_be_in_viewport()


def test_an_expired_sign_in_says_what_to_do_and_keeps_what_was_typed(serve, console):
    server = serve(final(), env={"FOOTWORK_TOKEN": ""})
    page = console(server)
    assert ("token" not in page.url, page.context.cookies()) == (True, [])
    box(page, "What should be done?").fill("Half a ta")
    old = server.link
    (paths.home() / "token").unlink()
    server.restart()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    page.goto(old)
    expect(page.get_by_text("Open the link that footwork serve printed")).to_be_visible()
    page.get_by_label("Link or token").fill(old)
    press(page, "Sign in")
    expect(page.get_by_role("alert")).to_contain_text("does not take that token")
    page.get_by_label("Link or token").fill(server.link)
    press(page, "Sign in")
    expect(box(page, "What should be done?")).to_have_value("Half a ta")


def test_the_servers_words_are_translated(serve, console):
    server = serve(act("refund", order="A", amount=1), final("好"), tools=TOOLS, flags=["--max-steps", 1])
    page = console(server, server.run(), locale="zh-CN")
    choose(page, "拒绝")
    box(page, "理由").fill("太多")
    press(page, "拒绝调用")
    expect(step(page, 1).locator(".result")).to_have_text("未执行：用户拒绝了这次调用。理由：太多")
    expect(page.locator(".next")).to_contain_text("已达到 1 步的步数上限。")
    page.goto(server.url + "/#/runs/nothing")
    expect(page.get_by_role("alert")).to_have_text("没有编号为 'nothing' 的运行记录。")


def test_each_translated_message_is_one_that_the_source_has():
    package = Path(footwork.__file__).parent
    source = "".join(path.read_text("utf-8") for path in package.rglob("*.py"))
    wordings = re.findall(r'\[\s*"(.*?)",', (package / "server/console/server-zh.js").read_text("utf-8"))
    assert len(wordings) > 40
    assert [part for wording in wordings for part in wording.split("{}") if part.strip(" .") not in source] == []


def test_both_languages_have_every_word():
    sources = {path.name: path.read_text("utf-8") for path in (files("footwork.server") / "console").iterdir()}
    english, chinese = (
        {key: set(re.findall(r"{\w+}", text)) for key, text in re.findall(r"^  (\w+):\s+(.*)", sources[name], re.M)}
        for name in ("words-en.js", "words-zh.js")
    )
    assert english == chinese
    assert set(re.findall(r'\bt\("(\w+)"', "".join(sources.values()))) - english.keys() == set()
