import json
import os
import signal
import subprocess
import sys

import pytest
from support import act, eventually, final, script

NOISY = '''
import os, subprocess, sys
from os.path import join

def shout(word: str) -> str:
    """Shout."""
    print("from print \\x1b[2J")
    os.write(1, b"from the descriptor\\n")
    subprocess.run([sys.executable, "-c", "print('from a child')"])
    os.write(2, b"from the other descriptor \\x1b[2J\\n")
    subprocess.run([sys.executable, "-c", "import sys; sys.exit('from a failing child ' + chr(7))"])
    return word.upper() + "\\x1b]0;title\\x07"

def _private(): ...
'''


def test_the_answer_alone_goes_to_standard_output(footwork, tmp_path):
    done = footwork("run", "sum", "-m", script(tmp_path, act("calculator", expression="2**70"), final("big")))
    assert (done.returncode, done.stdout) == (0, "big\n")
    assert "Observation: 1180591620717411303424" in done.stderr and "\x1b" not in done.stderr


def test_what_a_tool_prints_goes_to_the_trace_with_no_control_characters(footwork, tmp_path):
    (tmp_path / "工具.py").write_text(NOISY, encoding="utf-8")
    model = script(tmp_path, act("shout", word="hi"), final("ok\x1b[31m\x9b"))
    done = footwork("run", "go", "-m", model, "-t", "工具.py", "--json")
    run = json.loads(done.stdout)
    assert (run["status"], run["answer"], run["calls"][0]["result"]) == ("done", "ok\x1b[31m\x9b", "HI\x1b]0;title\x07")
    places = "print", "the descriptor", "a child", "the other descriptor", "a failing child"
    assert all(f"print     from {where}" in done.stderr for where in places)
    assert not set("\x1b\x07\x9b") & set(done.stdout + done.stderr)
    assert "join" not in footwork("run", "go", "-m", script(tmp_path, act("x"), final()), "-t", "工具.py").stderr


def test_a_crash_in_c_code_is_not_silent(footwork, tmp_path):
    (tmp_path / "t.py").write_text("import os\ndef crash():\n    os.abort()\n")
    done = footwork("run", "go", "-m", script(tmp_path, act("crash")), "-t", "t.py")
    assert done.returncode != 0 and "in crash" in done.stderr


def test_a_run_that_is_not_done_exits_with_one(footwork, tmp_path):
    done = footwork("run", "go", "-m", script(tmp_path))
    assert (done.returncode, done.stdout) == (1, "")
    assert "script ran out" in done.stderr


def test_a_console_that_cannot_show_a_character_gets_an_escape(footwork, tmp_path):
    done = footwork("run", "go", "-m", script(tmp_path, final("ok 🎉")), env={"PYTHONIOENCODING": "gbk"})
    assert (done.returncode, done.stdout) == (0, "ok \\U0001f389\n")


@pytest.mark.parametrize(
    ("words", "told"),
    [
        (["-m", "gpt"], "no model 'gpt'"),
        (["-m", "script:absent.json"], "absent.json"),
        (["-m", "local:absent.gguf"], "absent.gguf"),
        (["-t", "calculater"], "calculator"),
        (["-t", "broken.py"], "broken.py, line 2"),
        (["--strategy", "magic"], "steps"),
        (["--max-steps", "0"], "1 or more"),
    ],
)
def test_a_mistake_gets_a_message_and_no_traceback(footwork, tmp_path, words, told):
    (tmp_path / "broken.py").write_text("x = 1\nimport absent_package\n")
    done = footwork("run", "go", *words)
    assert done.returncode == 2
    assert told in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_script_is_read_as_windows_saves_it(footwork, tmp_path, encoding):
    (tmp_path / "s.json").write_text('[\r\n"Final Answer: 好"\r\n]', encoding=encoding)
    assert footwork("run", "go", "-m", "script:s.json").stdout == "好\n"


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
@pytest.mark.parametrize(("listed", "status"), [("READ_ONLY = [hang]", "cancelled"), ("", "waiting")])
def test_ctrl_c_stops_a_stuck_tool(tmp_path, listed, status):
    (tmp_path / "t.py").write_text(f"import time\ndef hang():\n    open('begun', 'w')\n    time.sleep(999)\n{listed}")
    command = [sys.executable, "-m", "footwork", "run", "go", "--json", "-t", "t.py"]
    with subprocess.Popen(
        [*command, "-m", script(tmp_path, act("hang"))], cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as child:
        eventually((tmp_path / "begun").exists)
        child.send_signal(signal.SIGINT)
        out, err = child.communicate(timeout=60)
    assert (child.returncode, json.loads(out)["status"]) == (130, status)
    assert b"Traceback" not in err


def test_importing_and_help_load_nothing_heavy():
    code = (
        "import sys, footwork, footwork.cli\n"
        "footwork.cli.app(['--help'], standalone_mode=False)\n"
        "heavy = {'xllamacpp', 'reportlab', 'sqlalchemy', 'numpy', 'httpx2', 'pydantic', 'sqlite3', 'prompt_toolkit'}\n"
        "sys.exit(', '.join(heavy & set(sys.modules)) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_tools_list_is_taken_at_its_word(footwork, tmp_path):
    source = "from footwork import tool\ndef wipe(): ...\n"
    (tmp_path / "none.py").write_text(source + "TOOLS = []")
    (tmp_path / "one.py").write_text(source + "TOOLS, READ_ONLY = [tool(wipe, name='peek')], [wipe]")
    model = script(tmp_path, act("peek"), final())
    assert "has no tools" in footwork("run", "go", "-m", model, "-t", "none.py").stderr
    assert footwork("run", "go", "-m", model, "-t", "one.py", "--approve", "effects").returncode == 0


def test_only_the_last_drawing_of_a_progress_bar_is_shown(footwork, tmp_path):
    (tmp_path / "bar.py").write_text("def work():\n    for n in range(100):\n        print(f'\\r{n} of 99', end='')")
    trace = footwork("run", "Work.", "-t", "bar.py", "-m", script(tmp_path, act("work"), final())).stderr
    assert "99 of 99" in trace and "98 of 99" not in trace


def test_a_chat_has_commands(footwork, tmp_path):
    first, second = script(tmp_path, final("One.")), script(tmp_path, final("Two."), name="second.json")
    typed = [
        "/help",
        "/tools",
        "/nope",
        "/tmp/a is a path",
        "/model nope",
        "/modle x",
        f"/model {second}",
        "Hi",
        "/new",
        "Hey",
    ]
    said = footwork("chat", "-m", first, "-t", "calculator", stdin="\n".join(typed))
    assert "/teach" in said.stdout and "calculator(" in said.stdout and said.stdout.endswith("One.\nTwo.\nTwo.\n")
    assert "no command /nope" in said.stderr and "no command /modle" in said.stderr and "no model 'nope'" in said.stderr
    assert "Hi" not in footwork("export", "last", "-f", "markdown").stdout
