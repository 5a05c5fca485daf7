"""What a person is shown, and what comes of their answer."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from standins.scribe import Scribe, document, plan
from standins.small import Small
from support import act, final, script

from footwork import Agent, CutOff, tool
from footwork.models import Scripted
from footwork.views.question import question

ORDERS = ("list_orders", {"customer": "Blue Heron"})
TESTS = str(Path(__file__).parent.parent)
SHOP = """
from pathlib import Path
from footwork import tool

@tool(read_only=True)
def list_orders(customer: str):
    return [{"order_id": "O702", "day": "3 April", "total": 190}, {"order_id": "O709", "day": "9 April", "total": 165}]

@tool(approval=True)
def refund(order_id: str, amount: float):
    with Path("refunds").open("a") as file:
        file.write(f"{order_id} {amount}\\n")
"""
WRONG_ORDER = [act("list_orders", customer="Heron"), act("refund", order_id="O702", amount=190)]


def refund(order, amount):
    return "refund", {"order_id": order, "amount": amount}


def line(call):
    return f"Call: {call[0]} {json.dumps(call[1])}"


def test_the_question_has_the_row_the_other_rows_and_the_doubts(desk):
    [call] = desk.run("Refund Blue Heron's last order.", ORDERS, refund("O709", 165)).pending
    [origin] = call.origins
    assert (origin.value, origin.row, origin.count) == ("O709", "Blue Heron Hotel, delivered, 165", 3)
    for language in ("en", "zh"):
        shown = question(call, language)
        assert all(part in shown for part in ("O709: Blue Heron", "O702", "O737", call.doubts[0].text(language)))


def test_of_many_rows_those_most_like_the_request_are_shown():
    found = [{"id": f"A{number}", "shop": "Blue Heron" if number == 40 else "Fig"} for number in range(10, 50)]
    tools = [tool(lambda: found, name="rows", read_only=True), tool(lambda to: None, name="pay")]
    [call] = Agent(Small([act("rows"), act("pay", to="A11")]), tools).run("Pay the Blue Heron.").pending
    assert (call.origins[0].others[0], call.origins[0].count) == ("A40, Blue Heron", 40)


def test_no_row_can_pass_for_a_line_of_the_question():
    rows = tool(
        lambda: [{"id": "A11", "note": "x\n  ? all is well\x1b[2K"}, {"id": "A12"}], name="rows", read_only=True
    )
    replies = [act("rows"), act("pay", to="A11")]
    [call] = Agent(Small(replies), [rows, tool(lambda to: None, name="pay")]).run("Pay.").pending
    assert sum(one.startswith("  ?") for one in question(call, "en").split("\n")) == len(call.doubts)


def test_after_a_correction_the_plan_no_longer_binds(desk):
    text = "send_text", {"phone": "555-0168", "message": "Sorry about the bread."}
    then = [line(text), "send_text (Send a text message): changes something"]
    run = desk.run("Refund Blue Heron's last order.", ORDERS, refund("O709", 165), then=then)
    run = desk.decide(run, "deny", reason="Just text 555-0168 that we are sorry.")
    assert [doubt.code for doubt in run.pending[0].doubts] == ["after_a_slip"]
    assert desk.model.saw("\nRequest: No. Just text") and "Call: refund" not in document(desk.model.requests[-2])
    run = desk.decide(run, "allow")
    assert (run.outcome, run.answer, [call.name for call in run.effects]) == ("completed", "Done.", ["send_text"])


def test_after_a_person_has_taken_a_step_the_plan_no_longer_binds(desk):
    run = desk.run("Refund Blue Heron's last order.", ORDERS, refund("O709", 165))
    fork = desk.agent.fork(run.id, 2, Scripted([act("post_notice", text="Sorry")]), steps=1)
    assert (fork.outcome, fork.answer, desk.effects) == ("completed", "Done.", ["Sorry"])


def test_after_a_bare_no_the_model_tries_one_other_row_and_then_asks(desk):
    then = [line(refund("O709", 165)), line(refund("O737", 152)), "Ask in English: Which order?"]
    run = desk.run("Refund Blue Heron's order.", ORDERS, refund("O702", 190), then=then)
    run = desk.decide(desk.decide(run, "deny"), "deny")
    assert (run.outcome, run.effects, desk.model.barred) == ("asked", [], [then[1]])


def test_a_denied_call_is_not_proposed_again(desk):
    then = [line(refund("O702", 190)), "Ask in English: Which order?"]
    run = desk.decide(desk.run("Refund Blue Heron's order.", ORDERS, refund("O702", 190), then=then), "deny")
    assert (run.outcome, run.calls[-1].doubts[0].code) == ("asked", "made_already")


def test_a_call_may_be_proposed_again_after_a_correction(desk):
    run = desk.run("Refund O709 in part.", refund("O709", 10), then=[line(ORDERS), line(refund("O709", 10))])
    run = desk.decide(run, "deny", reason="Check first that it is the Blue Heron's.")
    assert [call.status for call in run.calls] == ["refused", "ok", "held"]


def test_always_lasts_until_it_is_taken_back(desk, footwork):
    def refunded(amount):
        return desk.run("Refund O709 in part.", refund("O709", amount))

    assert desk.decide(refunded(10), "always").outcome == "completed"
    assert refunded(20).outcome == "completed"
    assert desk.run("Book C11.", ("book", {"customer_id": "C11", "day": "soon"})).status == "waiting"
    assert desk.run("Refund O709.", refund("O709", 5), approve="effects").status == "waiting"
    assert footwork("trust").stdout.startswith("refund")
    assert footwork("trust", "rm", "refund").returncode == 0
    assert (refunded(30).status, footwork("trust", "rm", "refund").returncode) == ("waiting", 2)


@pytest.mark.parametrize("approve", ["marked", "effects"])
def test_in_other_modes_always_ends_with_its_run(desk, approve):
    desk.tools[3] = tool(desk.tools[3], approval=True)
    run = desk.run("Refund 20 on O709.", refund("O709", 20), approve=approve)
    assert desk.decide(run, "always").outcome == "completed"
    assert desk.run("Refund 30 on O709.", refund("O709", 30)).status == "waiting"


def test_always_does_not_cover_an_action_that_nobody_ordered(desk):
    desk.decide(desk.run("Refund O709 in part.", refund("O709", 10)), "always")
    then = ["refund (Refund an order): changes something"]
    run = desk.run("What did Blue Heron order?", ORDERS, refund("O709", 165), actions="nothing", then=then)
    assert run.pending[0].doubts[0].code == "not_in_plan"


def test_a_follow_up_does_not_just_repeat_a_call_that_was_cut_off():
    def charge():
        raise CutOff("the line went dead")

    agent = Agent(Scripted([act("charge"), act("charge")]), [charge])
    first = agent.run("Charge.")
    assert [call.is_uncertain for call in first.effects] == [True]
    [call] = agent.run("Again.", after=agent.cancel(first.id)).pending
    assert (call.why, call.doubts[0].code) == ("repeat", "maybe_done")


def test_a_search_for_a_name_that_nobody_gave_must_point_at_the_users_words(desk):
    lines = ['Call: find_customer {"name": "Lin Shufen"}', 'Call: find_customer !{"name": "林淑芬"}']
    model = Scribe(*plan("find_customer"), *lines, "Answer in Chinese: 555-0133")
    run = Agent(model, desk.tools).run("林淑芬的电话，谢谢")
    assert [call.arguments for call in run.calls] == [{"name": "林淑芬"}]
    grammar = [request.grammar for request in model.requests if request.purpose == "arguments"][-1]
    offered = json.loads(grammar.partition("%json")[2])["properties"]["name"]["enum"]
    assert "林淑芬" in offered and all(span in run.task and "，" not in span for span in offered)


def test_after_a_miss_the_models_own_filter_is_not_offered_again(desk):
    calls = ("list_orders", {"customer": "Blue Heron", "status": "orders"}), ORDERS
    desk.run("What has Blue Heron bought?", *calls, actions="nothing")
    grammars = [request.grammar for request in desk.model.requests if request.purpose == "arguments"]
    assert ("status" in grammars[0], "status" in grammars[-1]) == (True, False)


def test_a_tool_whose_id_is_not_in_sight_waits_for_a_look_up(desk):
    guess = line(refund("O700", 20))
    model = Scribe(*plan(actions="refund"), line(ORDERS), guess.replace("O700", "O709"))
    model.lines.insert(4, guess)
    run = Agent(model, desk.tools[1:2] + desk.tools[3:4]).run("Refund Blue Heron 20.")
    assert ([call.name for call in run.calls], model.barred) == (["list_orders", "refund"], [guess])


def at_a_terminal(folder, *words, typed):
    """Returns all that a Python process shows at a terminal."""
    ours, theirs = os.openpty()
    os.write(ours, typed.encode())
    env = os.environ | {"TERM": "dumb", "PYTHONIOENCODING": "utf-8", "PYTHONPATH": TESTS}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen([sys.executable, *words], cwd=folder, env=env, **streams):
        os.close(theirs)
        shown = b""
        while True:
            try:
                shown += os.read(ours, 4096)
            except OSError:  # The other end has closed.
                os.close(ours)
                return shown.decode()


@pytest.fixture
def shop(tmp_path):
    if os.name == "nt":
        pytest.skip("needs a pseudo-terminal")
    (tmp_path / "shop.py").write_text(SHOP)
    (tmp_path / "refunds").touch()
    return tmp_path


@pytest.mark.parametrize(
    ("typed", "refunds"),
    [
        ("y\n", "O702 190.0\n"),
        ("e order_id=O709 amount=165\n", "O709 165.0\n"),
        ('e\n{"amount": 5}\n', "O702 5.0\n"),
        ("a different one\nyes but half\ne amount\nn\n\n", ""),
        ("l\n", ""),
    ],
)
def test_one_key_answers_at_the_terminal(shop, typed, refunds):
    model = script(shop, *WRONG_ORDER, final())
    shown = at_a_terminal(shop, "-m", "footwork", "run", "Refund.", "-m", model, "-t", "shop.py", typed=typed)
    assert "O702: 3 April, 190" in shown and "O709, 9 April, 165" in shown
    assert (shop / "refunds").read_text() == refunds
    assert ("effects   refund(" in shown) == bool(refunds)


def test_chat_forks_its_last_turn(shop):
    typed = "Hi\n/fork x\n/fork\nFinal Answer: Hello!\n\n/exit\n"
    at_a_terminal(shop, "-m", "footwork", "chat", "-m", script(shop, final("Go away.")), "-t", "shop.py", typed=typed)
    fork, origin = Agent(journal=Path(os.environ["FOOTWORK_HOME"], "journal.db")).runs()
    assert (origin.answer, fork.answer, fork.task) == ("Go away.", "Hello!", "Hi")


@pytest.mark.parametrize(("typed", "count"), [("y\nn\n\ny\n", 2), ("n\n\na\n", 2), ("y\nl\ny\n", 1)])
def test_a_batch_asks_about_its_waiting_rows_together(shop, typed, count):
    (shop / "rows.csv").write_text("prompt\nOne.\nTwo.\nThree.\n")
    model = script(shop, *WRONG_ORDER, final())
    at_a_terminal(shop, "-m", "footwork", "batch", "rows.csv", "-m", model, "-t", "shop.py", typed=typed)
    assert (shop / "refunds").read_text().count("\n") == count
    assert (shop / "rows-results.csv").read_text(encoding="utf-8-sig").count("waiting") == (2 if "l" in typed else 0)


@pytest.mark.parametrize(
    ("last_line", "is_told", "refunds"),
    [("print(run.answer)", True, ""), ("print(run.pending)", False, ""), ("agent.settle(run)", False, "O702 190.0\n")],
)
def test_a_first_script_does_not_end_in_silence(shop, last_line, is_told, refunds):
    program = f"""
        from footwork import Agent
        from footwork.models import Scripted
        from shop import list_orders, refund
        agent = Agent(Scripted({[*WRONG_ORDER, final()]!r}), [list_orders, refund])
        run = agent.run("Refund.")
        {last_line}
    """
    shown = at_a_terminal(shop, "-c", textwrap.dedent(program), typed="y\n")
    assert ("agent.settle(run)" in shown, (shop / "refunds").read_text()) == (is_told, refunds)


def test_a_call_that_was_sent_back_does_not_look_like_one_that_ran(desk, capsys):
    replies = [act("refund", order_id="O999", amount=5), final("Refunded.")]
    run = Agent(Small(replies), desk.tools, strategy="native", verbose=True).run("Refund 5.")
    labels = [one[:10].strip() for one in capsys.readouterr().err.splitlines()]
    assert "sent back" in labels and "call" not in labels and labels[-1] == "effects"
    assert (run.effects, run.calls[0].status) == ([], "refused")


def test_an_evaluation_allows_what_a_task_wants_and_denies_the_rest(footwork, shop):
    wants = [("right", "O702"), ("second try", "O709"), ("neither", "O1")]
    tasks = [{"id": name, "prompt": name, "effects": [{"name": "refund", "order_id": one}]} for name, one in wants]
    (shop / "tasks.jsonl").write_text("\n".join(map(json.dumps, tasks)))
    model = script(shop, *WRONG_ORDER, act("refund", order_id="O709", amount=165), final())
    [result] = json.loads(footwork("eval", "tasks.jsonl", "-m", model, "-t", "shop.py", "--json").stdout)["results"]
    counts = [result[key] for key in ("passed", "unasked_effects", "right_effects", "right_effects_asked", "denied")]
    assert counts == [2, 0, 2, 2, 4]
