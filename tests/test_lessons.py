"""A run that went well teaches the next."""

import json
import subprocess
import sys
from datetime import date
from unittest.mock import ANY

import pytest
from standins.scribe import Scribe, document, plan
from support import act, final, prompt, script

from footwork import Agent, Lesson, LessonSkipped, SetupError, Strategy, tool
from footwork.models import Message, Request, Scripted
from footwork.runtime.replay import replay
from footwork.strategies import finish
from footwork.testing import assert_replays


@tool(read_only=True)
def find(name: str):
    """Find a customer."""
    return {"Dana": [{"id": "C-77", "email": "dana@example.com"}], "Eli": [{"id": "C-12"}]}.get(name, [])


@tool(read_only=True)
def weather():
    return "Sunny"


def refund(customer: str, amount: int):
    """Give money back."""
    return "Refunded."


TOOLS = [find, weather, refund]
FIND, REFUND = act("find", name="Dana"), act("refund", customer="C-77", amount=40)
TODAY = {"today": ANY}
LESSON = {
    "task": "pop 40 back on Dana's card",
    "calls": [
        {"name": "find", "arguments": {"name": "Dana"}, "result": '[{"id": "C-77", "email": "dana@example.com"}]'},
        {"name": "refund", "arguments": {"customer": "C-77", "amount": 40}, "result": "Refunded."},
    ],
    "answer": "Dana has 40 back.",
}
SOLVED = [FIND, REFUND, final(LESSON["answer"])]


def agent_with(*replies, lessons=(LESSON,), tools=TOOLS, **options):
    return Agent(Scripted(replies), tools, lessons=lessons, **options)


def plain(task, answer="Fine."):
    return {"task": task, "calls": [], "answer": answer}


@pytest.fixture
def file(tmp_path):
    return tmp_path / "lessons.jsonl"


def test_a_taught_run_is_a_plain_line_that_the_next_run_sees(file):
    agent = agent_with(*SOLVED, lessons=file)
    run = agent.run(LESSON["task"])
    assert agent.teach(run) == agent.teach(run.id)
    assert [json.loads(line) for line in file.read_text().splitlines()] == [LESSON | TODAY]
    assert LESSON["task"] not in run.requests[0].messages[0].text
    assert LESSON["task"] in agent.run("Give Dana 40.").requests[0].messages[0].text


class Own(Strategy):
    def think(self, state):
        reply = yield Request("step", (Message("user", state.turn.task),))
        return [finish(state, reply.text)]


@pytest.mark.parametrize("strategy", ["react", "native", Own()])
def test_every_strategy_shows_them_in_the_cached_prefix(strategy):
    [request] = agent_with(final(), strategy=strategy).run("Hello").requests
    assert 'refund(customer="C-77", amount=40)' in request.messages[0].text
    assert (request.standing, request.messages[1].text) == (1, "Hello")


def test_steps_shows_them_as_records_in_the_cached_prefix():
    request = Agent(Scribe(*plan(), "Answer in English: Hi."), TOOLS, lessons=[LESSON]).run("Hello").requests[1]
    assert 'Call: find {"name": "Dana"}' in request.messages[request.standing - 1].text
    assert document(request).count(LESSON["task"]) == 1


def test_of_hundreds_a_task_sees_the_first_few_and_the_nearest():
    many = [plain(f"note number {number} for the file") for number in range(500)]
    many[300:300] = [LESSON, plain("给王芳退款四十元")]

    def seen(task, lessons):
        return agent_with(final(), lessons=lessons).run(task)

    english, chinese = seen("pop 5 back on Eli's card", many), seen("请给李雷退款", many)
    assert (english.lessons[-1].task, chinese.lessons[-1].task) == (LESSON["task"], "给王芳退款四十元")
    assert english.state.setup.lessons == chinese.state.setup.lessons
    more = many + [plain(f"memo {number}") for number in range(4500)]
    assert len(prompt(seen(english.task, more).requests[0])) < 1.05 * len(prompt(english.requests[0]))


def test_a_later_lesson_for_a_task_corrects_the_earlier():
    run = agent_with(final(), lessons=[plain("Hi", "Go away."), plain("Hi", "Hello!")]).run("Hey")
    assert [lesson.answer for lesson in run.lessons] == ["Hello!"]


def test_replay_needs_no_file(file):
    file.write_text(json.dumps(LESSON))
    run = agent_with(*SOLVED, lessons=file).run("Give Dana 40.")
    file.write_text(run.export())
    assert_replays(file, tools=TOOLS)


@pytest.mark.parametrize(
    ("copied", "value"),
    [(REFUND, "C-77"), (act("refund", customer="C-12", amount=40), "40"), (final("It is dana@example.com"), "dana@")],
)
def test_what_stands_only_in_a_lesson_is_made_up(copied, value):
    run = agent_with(act("find", name="Eli"), copied, final("How much?")).run("Give Eli some money back.")
    assert [call.name for call in run.calls if call.status == "ok"] == ["find"]
    told = run.requests[-1].messages[-1].text
    assert value in told and "only in an example" in told


def test_an_answer_that_keeps_a_lessons_figure_is_not_completed():
    answer = "Answer in English: She got 40."
    run = Agent(Scribe(*plan(), answer, "Call: weather", answer), TOOLS, lessons=[LESSON]).run("What did Dana get?")
    assert run.outcome == "gave_up" and run.state.turn.steps[0].hint.startswith("40 is only in an example")


@pytest.mark.parametrize("borrowed", ["C-77", "40", "dana@example.com"])
def test_a_goal_that_borrows_from_a_lesson_is_planned_again_without_lessons(borrowed):
    mixed_up = [line.replace("GOAL", f"Look {borrowed} up") for line in plan()]
    model = Scribe(*mixed_up, *plan(), "Answer in English: Hello, Eli.")
    run = Agent(model, TOOLS, lessons=[LESSON]).run("Greet Eli.")
    assert run.state.turn.intent.goal == "GOAL."
    goals = [document(request) for request in model.requests if request.prefill.endswith("every detail:")]
    assert [LESSON["task"] in text for text in goals] == [True, False]
    assert LESSON["task"] in document(model.requests[-1])
    assert replay(run.events) is None


def test_a_condition_that_borrows_from_a_lesson_is_planned_again():
    model = Scribe(*plan("find", "refund only if C-77 is active"), *plan("find", "refund"), "Ask in English: How much?")
    assert Agent(model, TOOLS, lessons=[LESSON]).run("Refund Eli.").state.turn.intent.actions == {"refund": ""}


PET = {
    "task": "what is Dana's cat on?",
    "calls": [
        {
            "name": "note",
            "arguments": {"text": "Dana", "book": "daybook"},
            "result": '{"book": "daybook", "owner": "王芳", "drugs": ["insulin"], "vet": "Dr Ito", "cut": "sh',
        }
    ],
    "answer": "Insulin.",
}


def note(text: str, book: str = ""):
    return "Noted."


@pytest.mark.parametrize("borrowed", ["dana", "It takes insulin, twice a day.", "请通知王芳", "Dr Ito"])
def test_a_call_with_a_name_from_a_lesson_is_made_again_without_lessons(borrowed):
    replies = [act("note", text=borrowed), act("note", text="Eli"), final()]
    run = agent_with(*replies, tools=[note], lessons=[PET]).run("Note Eli down.")
    assert [call.arguments for call in run.calls] == [{"text": "Eli"}]
    assert [PET["task"] in prompt(request) for request in run.requests] == [True, False, True]
    assert replay(run.events) is None


def test_a_longer_word_in_the_task_is_no_source_of_a_name():
    replies = [act("note", text="Dana"), act("note", text="Jordana"), final()]
    run = agent_with(*replies, tools=[note], lessons=[PET]).run("Note Jordana down.")
    assert [call.arguments for call in run.calls] == [{"text": "Jordana"}]


def test_a_name_that_comes_back_without_lessons_is_the_users():
    corrected = act("note", text="Dana")
    run = agent_with(corrected, corrected, final(), tools=[note], lessons=[PET]).run("Note Dnaa down.")
    assert [(call.arguments, call.status) for call in run.calls] == [({"text": "Dana"}, "ok")]


@pytest.mark.parametrize("text", ["Insulin", "daybook", "owner", "Danao"])
def test_the_users_word_a_lessons_convention_a_key_and_a_longer_word_are_not_borrowed(text):
    run = agent_with(act("note", text=text), final(), tools=[note], lessons=[PET]).run("Note the insulin down.")
    assert [call.arguments for call in run.calls] == [{"text": text}]


DAY = 27 if date.today().day < 20 else 17  # Today is a source too.
VISIT = plain("when is Dana due?", f"On 2031-03-{DAY} at 15:47.")


@pytest.mark.parametrize("borrowed", [f"2031-03-{DAY}", "15:47", "2031-04-05T15:47:00"])
def test_a_call_with_a_date_or_time_from_a_lesson_is_made_again_without_lessons(borrowed):
    replies = [act("note", text=borrowed), final("When?")]
    run = agent_with(*replies, tools=[note], lessons=[VISIT]).run("Note Eli's visit of 2031 down.")
    assert (run.calls, run.answer) == ([], "When?")


def test_a_goal_with_a_time_from_a_lesson_is_planned_again():
    mixed_up = [line.replace("GOAL", "Book Eli at 15:47") for line in plan()]
    run = Agent(Scribe(*mixed_up, *plan(), "Ask in English: When?"), TOOLS, lessons=[VISIT]).run("Book Eli.")
    assert run.state.turn.intent.goal == "GOAL."


@pytest.mark.parametrize("task", [f"Note {DAY} March 2031, 3.47pm.", f"记下2031年3月{DAY}日下午3点47。"])
def test_a_lessons_date_and_time_pass_if_the_user_wrote_them_in_another_way(task):
    run = agent_with(act("note", text=f"2031-03-{DAY} 15:47"), final(), tools=[note], lessons=[VISIT]).run(task)
    assert [call.status for call in run.calls] == ["ok"]


@pytest.mark.parametrize("task", ["Give C-12 forty back.", "给 C-12 退四十。"])
def test_a_lesson_does_not_bar_a_figure_that_the_user_wrote_in_words(task):
    planned = [line.replace("GOAL", "Refund C-12 40") for line in plan(actions="refund")]
    call = 'Call: refund {"customer": "C-12", "amount": 40}'
    run = Agent(Scribe(*planned, *planned, call), TOOLS, lessons=[LESSON]).run(task)
    assert [doubt.code for doubt in run.pending[0].doubts] == ["worked_out"]


def test_an_evaluation_says_when_its_file_has_no_lessons(footwork, tmp_path):
    (tmp_path / "tasks.jsonl").write_text('{"prompt": "Hi", "answer": "done"}')
    done = footwork("eval", "tasks.jsonl", "-m", script(tmp_path, final()), "--lessons", "lesons.jsonl")
    assert "there are no lessons in lesons.jsonl" in done.stderr


def test_the_same_values_pass_once_they_have_a_source():
    assert [call.status for call in agent_with(*SOLVED).run("Give Dana 40.").calls] == ["ok", "ok"]


def test_dead_ends_are_left_out():
    lost = [act("find", name="Dana B."), act("nothing"), act("refund", customer="C-77"), *SOLVED]
    agent = agent_with(*lost, lessons=[])
    assert agent.teach(agent.run(LESSON["task"])) == next(iter(agent_with().lessons))


def test_a_fork_teaches_the_corrected_path():
    agent = agent_with(act("weather"), FIND, final("No idea."), lessons=[])
    fork = agent.fork(agent.run(LESSON["task"]).id, at=3, model=Scripted(SOLVED[1:]))
    assert agent.teach(fork) == next(iter(agent_with().lessons))


def test_an_edited_call_is_taught_as_it_ran():
    agent = agent_with(FIND, act("refund", customer="C-77", amount=400), final(), lessons=[], approve="effects")
    run = agent.run(LESSON["task"])
    agent.decide(run.id, run.pending[0].id, "edit", arguments={"amount": 40})
    assert agent.teach(agent.resume(run.id)).calls[1].arguments["amount"] == 40


def test_the_reply_to_a_question_is_taught_with_its_request():
    lines = [*plan(actions="refund"), "Ask in English: How much?", *plan(actions="refund")]
    lines += ['Call: refund {"customer": "C-77", "amount": 40}', "Answer in English: Done."]
    agent = Agent(Scribe(*lines), TOOLS, lessons=[])
    assert agent.teach(agent.run("40", after=agent.run("Refund C-77"))).task == "Refund C-77\n40"


@pytest.mark.parametrize(
    "text",
    [
        '{"access_token": "SECRET"}',
        '{"api_keys": ["SECRET"]}',
        "redis://:SECRET@db",
        "<password>SECRET</password>",
        "secret_key_base='SECRET'",
        "password: SECRET.",
        "密码是SECRET，别告诉别人",
        "https://ann:SECRET@example.com/",
        "https://example.com/?api_key=SECRET&page=2",
        "Authorization: Bearer SECRET",
    ],
)
def test_a_secret_is_masked_wherever_it_recurs(text):
    secret = "Zx81kQ_77pLm.4vvTq9"
    look = tool(lambda: text.replace("SECRET", secret), name="look")
    agent = agent_with(act("look"), final(f"It is {secret}"), lessons=[], tools=[look])
    lesson = agent.teach(agent.run("Look."))
    assert (lesson.calls[0].result, lesson.answer) == (text.replace("SECRET", "[hidden]"), "It is [hidden]")


def test_a_secret_argument_is_masked_and_the_mask_is_never_sent():
    def log_in(password: str, pin_token: int):
        pass

    agent = agent_with(act("log_in", password='a"b\\c\nd e', pin_token=1234), final(), lessons=[], tools=[log_in])
    hidden = agent.teach(agent.run("Log in.")).calls[0].arguments
    assert hidden == {"password": "[hidden]", "pin_token": 0}
    assert agent.using(Scripted([act("log_in", **hidden), final()])).run("Again.").calls[0].status == "refused"


@pytest.mark.parametrize("code", ["cus_NffrFeUfNVHib", "a3f9c2e", "ORD-AB-12"])
def test_an_id_of_any_make_is_not_taken_from_a_lesson_even_a_turn_later(code):
    replies = [final(f"It is {code}")] * 2 + [act("refund", customer=code, amount=12), final()]
    agent = agent_with(*replies, lessons=[plain("Who is Dana?", code)])
    assert agent.run("Refund him 12", after=agent.run("Who is Eli?")).calls[0].status == "refused"


def test_keys_are_masked_by_their_form_and_from_the_environment(monkeypatch):
    monkeypatch.setenv("SHOP_API_KEY", "plainwordsonly")
    agent = agent_with(final("Use plainwordsonly or sk-abcdefghijklmnop. The token is missing."), lessons=[])
    assert agent.teach(agent.run("Which?")).answer == "Use [hidden] or [hidden]. The token is missing."


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ({"name": "repay"}, "there is no tool repay"),
        ({"name": "find", "arguments": {"name": "Dana", "city": "Oslo"}}, "find has no parameter city"),
        ({"name": "refund", "arguments": {"customer": "C-1"}}, "amount"),
    ],
)
def test_a_lesson_that_no_longer_fits_is_named_and_skipped(file, call, cause):
    file.write_text(f"{json.dumps(LESSON)}\n\n{json.dumps(plain('old ways') | {'calls': [call]})}\n")
    with pytest.warns(LessonSkipped, match=f"'old ways' .*line 3.*{cause}"):
        run = agent_with(final(), lessons=file).run("Hello")
    assert [lesson.task for lesson in run.lessons] == [LESSON["task"]]


@pytest.mark.parametrize(
    "line", ['{"task": "a"', "[1]", '{"task": "a", "answer": "b"}', '{"calls": [], "answer": "b"}']
)
def test_a_damaged_line_is_named_by_its_number(file, line):
    file.write_text(f"{json.dumps(LESSON)}\n{line}\n")
    with pytest.raises(SetupError, match=r"lessons\.jsonl, line 2"):
        agent_with(lessons=file)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_a_file_as_an_editor_saved_it_keeps_all_that_it_had(file, encoding):
    line = json.dumps(plain("请帮我查询一下北京今天的天气") | {"note": "by hand"}, ensure_ascii=False)
    file.write_bytes(f"\r\n{line}".encode(encoding))
    lessons = agent_with(lessons=file).lessons
    lessons.add(added := Lesson("你好", answer="你好！"))
    assert [lesson.task for lesson in lessons] == ["请帮我查询一下北京今天的天气", "你好"]
    lessons.remove(added)
    assert file.read_text(encoding="utf-8") == f"\n{line}\n"


def test_processes_that_teach_at_once_lose_nothing(file):
    program = """
import sys
from footwork import Agent
from footwork.models import Scripted
agent = Agent(Scripted(["Final Answer: ok"]), lessons=sys.argv[1])
for number in range(25):
    agent.teach(agent.run(f"task {number} of {sys.argv[2]}"))
"""
    teachers = [subprocess.Popen([sys.executable, "-c", program, file, name]) for name in "abc"]
    assert [teacher.wait() for teacher in teachers] == [0, 0, 0]
    assert len({lesson.task for lesson in agent_with(lessons=file).lessons}) == 75
    assert list(file.parent.iterdir()) == [file]


def test_what_cannot_be_taught_says_why():
    agent = agent_with(lessons=[])
    with pytest.raises(SetupError, match="is failed"):
        agent.teach(agent.run("Hello"))
    with pytest.raises(SetupError, match="nowhere to keep"):
        agent_with(lessons=None).teach("last")


def test_the_command_shows_what_it_saves_and_the_settings_use_it(footwork, tmp_path, file):
    model = script(tmp_path, act("calculator", expression="6 * 7"), final("42"), final("Yes."))
    footwork("run", "六乘七", "-m", model)
    assert json.loads(footwork("teach", "last", "--dry-run").stdout)["task"] == "六乘七" and not file.exists()
    assert footwork("teach", "last").stdout == file.read_text(encoding="utf-8")
    (tmp_path / "footwork.toml").write_text('lessons = "lessons.jsonl"')
    assert "lessons   1 from" in footwork("run", "Six sevens?", "-m", model).stderr
    assert "lessons   1 from" in footwork("run", "Sure?", "--after", "last").stderr
    assert "lessons  " not in footwork("run", "Six sevens?", "-m", model, "--lessons", "").stderr


def test_a_chat_teaches_its_last_turn(footwork, tmp_path, file):
    said = footwork("chat", "-m", script(tmp_path, final("Hello.")), stdin="/teach\nHi\n/teach\n/new\nHey\n")
    assert said.returncode == 0 and "no turn to teach" in said.stderr and "lessons   1 from" in said.stderr
    assert json.loads(file.read_text()) == plain("Hi", "Hello.") | TODAY


def test_an_evaluation_keeps_its_passes_and_never_judges_a_task_with_its_own(footwork, tmp_path, file):
    tasks = [{"prompt": "Say it!", "answer": "done"}, {"prompt": "Say more", "answer": "more"}]
    (tmp_path / "tasks.jsonl").write_text("\n".join(map(json.dumps, tasks)))
    command = ["eval", "tasks.jsonl", "-m", script(tmp_path, final()), "--json", "--teach", file, "--lessons", file]
    assert len(json.loads(footwork(*command).stdout)["results"]) == 1
    without, taught = json.loads(footwork(*command).stdout)["results"]
    assert json.loads(file.read_text()) == plain("Say it!", "done") | TODAY
    runs = [task["run"] for column in (without, taught) for task in column["tasks"]]
    assert ["lessons   1" in footwork("show", run).stdout for run in runs] == [False, False, False, True]
