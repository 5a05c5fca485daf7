"""Holding a conversation in the console, finding it again, and teaching from it."""

from contextlib import closing

import browsing
import postgres
from browsing import TOOLS, box, choose, press, start, status, step
from playwright.sync_api import expect
from standins.deepseek import DeepSeek, Say
from support import act, final, script

chromium, console, serve, postgres_url = browsing.chromium, browsing.console, browsing.serve, postgres.postgres_url


def follow_up(page, task, button="Send"):
    box(page, "Follow up").fill(task)
    press(page, button)
    expect(page.locator("h1")).to_have_text(task)
    expect(status(page)).to_have_text("Done")


def test_a_conversation_is_one_row_and_one_page(serve, console):
    long = "word " * 400 + "END"
    server = serve(act("echo", text="hi"), final(long), final("Second."), final("Third."), tools=TOOLS)
    page = console(server, server.run("First"))
    follow_up(page, "Then this")
    follow_up(page, "And this")
    page.reload()
    expect(page.locator("nav .title")).to_have_text(["First"])
    expect(page.locator("nav .item")).to_contain_text("3 turns")
    expect(page.locator(".answer .markdown")).to_have_text([long, "Second.", "Third."])
    page.get_by_text("Steps (1)").click()
    expect(page.locator(".earlier .result")).to_have_text("hi")

    page.get_by_role("link", name="Open this turn").first.click()
    expect(page.locator(".next")).to_contain_text("starts a new branch")
    page.get_by_role("link", name="Go to the latest turn").click()
    expect(page.locator("h1")).to_have_text("And this")
    page.go_back()
    follow_up(page, "Or rather this", "Send as a new branch")
    expect(page.locator(".earlier")).to_have_count(1)
    expect(page.locator("nav .title")).to_have_text(["First", "First"])


def test_a_tab_that_is_behind_does_not_branch_in_silence(serve, console):
    server = serve(final("One."), final("Two."), final("Three."))
    first = server.run("First")
    page = console(server, first)
    corrected = server.act(server.run("Second", after=first["id"]), "forks", at=1, seat="model")
    box(page, "Follow up").fill("Mine")
    press(page, "Send")
    expect(page.get_by_role("button", name="Send as a new branch")).to_be_visible()
    expect(box(page, "Follow up")).to_have_value("Mine")
    expect(page.get_by_role("link", name="latest turn")).to_have_attribute("href", f"#/runs/{corrected['id']}")


def test_markdown_is_rendered_and_loads_nothing(serve, console):
    answer = r"""**Totals** for 2*3*4 in C:\new\_x, **注意：**这样

| Region | Sum |
| --- | --: |
| North | 1,200 |

    print("<b>")

![logo](http://127.0.0.1:9/logo.png) [run](javascript:alert(1)) <u>plain</u>"""
    server = serve(final(answer))
    shown = console(server, server.run()).locator(".answer")
    expect(shown.locator("strong")).to_have_text(["Totals", "注意："])
    expect(shown).to_contain_text(r"2*3*4 in C:\new\_x")
    expect(shown.get_by_role("cell", name="1,200")).to_have_css("text-align", "right")
    expect(shown.locator("pre")).to_have_text('print("<b>")')
    expect(shown.get_by_role("link")).to_have_text(["logo"])
    expect(shown.locator("img, u")).to_have_count(0)


def test_a_search_ranks_shows_its_words_and_keeps_up(serve, console):
    server = serve(final("The barn owl hunts at night."))
    for task in ("Feed the barn owl", "An owl sat on the barn", "Tell me a fact"):
        server.run(task)
    page = console(server)
    page.get_by_role("searchbox").fill("Barn owl")
    titles = page.locator("nav .title")
    expect(titles).to_have_text(["Feed the barn owl", "An owl sat on the barn", "Tell me a fact"])
    expect(page.locator("nav .item").last.locator(".excerpt mark")).to_have_text(["barn", "owl"])
    server.run("Count each barn owl")
    expect(titles.first).to_have_text("Count each barn owl")


def test_a_corrected_run_is_taught_used_and_removed(serve, console):
    server = serve(act("echo", text="wrong"), final("Wrong."), tools=TOOLS, flags=["--lessons", "lessons.jsonl"])
    page = console(server, server.run("Greet Dana"))
    press(step(page, 1), "Fork and take the seat")
    box(page, "text").fill("Hello Dana")
    press(page, "Send call")
    expect(page.get_by_role("heading", name="Step 2: you are the model")).to_be_visible()
    choose(page, "Give the answer")
    box(page, "Answer").fill("I said Hello Dana.")
    press(page, "Send answer")
    press(page, "Teach")
    expect(page.locator(".lesson .call")).to_have_text('echo(text="Hello Dana")')

    page.get_by_role("link", name="New task").click()
    start(page, "Greet Eli")
    expect(page.get_by_text("Lessons shown to the model (1)")).to_be_visible()
    expect(status(page)).to_have_text("Done")
    press(step(page, 1), "Prompt and reply")
    expect(step(page, 1).get_by_role("group", name="Prompt", exact=True)).to_contain_text("Hello Dana")

    page.get_by_role("link", name="Lessons", exact=True).click()
    press(page, "Remove")
    press(page, "Remove it for good")
    expect(page.get_by_text("None yet.")).to_be_visible()
    assert server.get("/lessons") == []


def test_the_checks_and_who_took_each_step_are_shown(serve, console, tmp_path):
    second = script(tmp_path, final("Hello."), name="second.json")
    server = serve(act("ecko"), act("echo"), tools=TOOLS, flags=["--escalate", second])
    page = console(server, server.run())
    expect(step(page, 1)).to_contain_text("Sent back by a check")
    expect(page.locator(".who")).to_have_text(["script:script.json"] * 2 + ["script:second.json"])
    expect(step(page, 3).locator("[data-code=missed_twice]")).to_be_visible()


def test_a_search_opens_the_conversation_and_a_follow_up_keeps_the_focus(serve, console):
    server = serve(final("One."), final("Two."), final("Three."))
    server.run("Second", after=server.run("Barn owls")["id"])
    page = console(server)
    page.get_by_role("searchbox").fill("owls")
    page.locator("nav .item", has=page.locator("mark")).click()
    expect(page.locator("h1")).to_have_text("Second")
    follow_up(page, "Third")
    expect(box(page, "Follow up")).to_be_focused()


def test_a_reply_that_was_overtaken_is_kept_on_the_page(serve, console):
    server = serve(final())
    run = server.run(seat="human")
    page = console(server, run)
    choose(page, "Give the answer")
    box(page, "Answer").fill("Half a thou")
    server.act(run, "replies", answer="Mine.")
    expect(page.locator(".unsent")).to_have_text("Half a thou")


def test_a_wide_chinese_table_scrolls_and_keeps_its_cells_on_one_line(serve, console):
    server = serve(final("\n".join(["|" + "华东地区销售总额|" * 8, "|" + "---|" * 8, "|" + "一千二百万元整|" * 8])))
    page = console(server, server.run(), width=375)
    assert page.get_by_role("cell").first.bounding_box()["height"] < 40
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_the_prompt_is_shown_as_it_was_sent(serve, console):
    with closing(DeepSeek(strict=False)) as api:
        api.replies = [Say(act("查天气", city="北京")), Say("晴")]
        flags = ["--base-url", api.url, "--context", 9000, "--max-steps", 1]
        server = serve(model="openai:m", tools="def 查天气(city: str): return '晴'", flags=flags)
        page = console(server, server.run())
    press(step(page, 1), "Prompt and reply")
    expect(page.get_by_role("group", name="Tool definitions")).to_contain_text(
        api.seen[0].body["tools"][0]["function"]["name"]
    )
    press(step(page, 2), "Prompt and reply")
    shown = step(page, 2).get_by_role("group", name="Prompt", exact=True).locator("pre")
    expect(shown).to_contain_text([message["content"] for message in api.seen[1].body["messages"]])
    expect(shown).to_have_count(len(api.seen[1].body["messages"]))
