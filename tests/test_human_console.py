"""A person in the seat of a real process, through a pipe and through a terminal."""

import json
import os
import select
import signal
import subprocess
import sys

import pytest
from support import act, final, script

RUN = ["run", "What is 6 times 7?", "-m", "human", "-t", "calculator", "--json"]
COMMAND = [sys.executable, "-m", "footwork"]
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs signals and a pseudo-terminal")


def test_a_blank_line_or_the_end_of_input_ends_a_reply(footwork):
    typed = "\ufeffAction: calculator\r\nAction Input: 6*7\r\n \r\n\r\nFinal Answer: 四十二\r\nor 42"
    done = footwork(*RUN, stdin=typed)
    run = json.loads(done.stdout)
    assert (run["calls"][0]["result"], run["answer"]) == ("42", "四十二\nor 42")
    assert "\nYou can use these tools:" in done.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk"])
def test_a_gbk_locale_reads_either_encoding(tmp_path, encoding):
    typed, env = "Final Answer: 四十二个\n".encode(encoding), os.environ | {"PYTHONIOENCODING": "gbk"}
    done = subprocess.run([*COMMAND, *RUN], input=typed, capture_output=True, cwd=tmp_path, env=env)
    assert json.loads(done.stdout)["answer"] == "四十二个"


def test_an_unlabelled_sentence_is_not_an_answer_until_it_is_confirmed(footwork):
    assert json.loads(footwork(*RUN, stdin="42, I think\n").stdout)["status"] == "failed"
    assert footwork("resume", "last", stdin="42, I think\n\ny\n").stdout == "42, I think\n"


@pytest.mark.parametrize("strategy", ["react", "native"])
def test_a_call_and_its_result_are_shown_once(footwork, strategy):
    typed = "Action: calculator\nAction Input: 111*111\n\nFinal Answer: ok"
    shown = footwork("run", "go", "-m", "human", "--strategy", strategy, stdin=typed).stderr
    assert (shown.count('"111*111"'), shown.count("12321")) == (1, 1)
    assert "12321" in footwork("show", "last").stdout


def test_the_trace_shows_the_result_of_the_step_after_which_a_person_hands_back(footwork, tmp_path):
    footwork("run", "go", "-m", script(tmp_path, *[act("calculator", expression="1")] * 2, final()))
    typed = "\n\n".join(act("calculator", expression=text) for text in ("111*111", "222*222"))
    shown = footwork("fork", "last", "--at", 1, "-m", "human", "--steps", 2, stdin=typed).stderr
    assert (shown.count("Observation: 12321"), shown.count("Observation: 49284")) == (1, 1)


def test_chat_and_the_person_share_one_pipe(footwork):
    typed = "First?\n/pick calculator\n6*7\nFinal Answer: one\n\nSecond?\nFinal Answer: two\n"
    assert footwork("chat", "-m", "human", "-t", "calculator", stdin=typed).stdout == "one\ntwo\n"


def test_a_blocked_read_neither_holds_up_exit_nor_loads_the_line_editor():
    program = """
import asyncio, contextlib, sys
from footwork.models.human import ask
with contextlib.suppress(TimeoutError):
    asyncio.run(asyncio.wait_for(ask("Well? "), 0.2))
assert "prompt_toolkit" not in sys.modules
"""
    with subprocess.Popen([sys.executable, "-c", program], stdin=subprocess.PIPE) as process:
        assert process.wait(60) == 0


class Terminal:
    """Runs the command with its input and its standard error on a pseudo-terminal."""

    def __init__(self, folder):
        self.master, self.device = os.openpty()
        self._unseen = b""
        streams = {"stdin": self.device, "stderr": self.device, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen([*COMMAND, *RUN], cwd=folder, env=os.environ | {"TERM": "xterm"}, **streams)

    def sees(self, text):
        while text.encode() not in self._unseen:
            assert select.select([self.master], [], [], 60)[0], f"no {text!r} in {self._unseen!r}"
            self._unseen += os.read(self.master, 65536)
        self._unseen = self._unseen.partition(text.encode())[2]

    def answers(self, keys):
        self.sees("\x1b[?2004h")  # Each prompt begins by asking for bracketed paste.
        self.types(keys)

    def types(self, keys):
        os.write(self.master, keys.encode())

    def result(self):
        return json.loads(self.process.communicate(timeout=60)[0])


@pytest.fixture
def terminal(tmp_path):
    opened = Terminal(tmp_path)
    yield opened
    opened.process.kill()
    opened.process.wait()
    os.close(opened.master)
    os.close(opened.device)


@posix_only
def test_completion_history_and_paragraphs(terminal):
    terminal.answers('Action: c\t\rAction I\t\t"6*7"}\r\r')
    terminal.answers("")
    terminal.sees(">")
    terminal.types("\x1b[A")
    terminal.sees("6*7")
    terminal.types('\x7f\x7f0"}\r\r')
    terminal.answers("Final Answer: one\r\x1b\rtwo\r\r")
    run = terminal.result()
    assert ([call["result"] for call in run["calls"]], run["answer"]) == (["42", "420"], "one\n\ntwo")


@posix_only
@pytest.mark.parametrize(
    ("key", "status", "code"), [("\x03", "cancelled", 130), (None, "cancelled", 130), ("\x04", "failed", 1)]
)
def test_leaving_restores_the_terminal(terminal, key, status, code):
    import termios

    terminal.answers(key or "")
    if not key:
        terminal.process.send_signal(signal.SIGINT)
    assert (terminal.result()["status"], terminal.process.returncode) == (status, code)
    assert termios.tcgetattr(terminal.device)[3] & termios.ICANON
