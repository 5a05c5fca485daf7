import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from support import act, final, script

from footwork._support.textfiles import read_json
from footwork.cli.settings import resolve
from footwork.core.errors import SetupError
from footwork.evals.judge import read_tasks


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "footwork.toml"


def values(**flags):
    return {name: one.value for name, one in resolve(flags).items()}


def test_flags_beat_the_environment_which_beats_the_folder_which_beats_the_user(file, monkeypatch):
    Path(os.environ["FOOTWORK_HOME"], "footwork.toml").write_text("max_steps=1\ntimeout=1\ncontext=300\nmax_seconds=1")
    file.write_text("max-steps = 2\ntimeout = 2\ncontext = 400")
    monkeypatch.setenv("FOOTWORK_MAX_STEPS", "3")
    monkeypatch.setenv("FOOTWORK_TIMEOUT", "3")
    assert values(max_steps=20, timeout=None) == {"max_steps": 20, "timeout": 3, "context": 400, "max_seconds": 1}


def test_an_address_stays_with_its_kind_of_model(file):
    file.write_text('model = "openai:a"\nbase_url = "http://localhost:1/v1"\nmax_steps = 3')
    assert values(model="deepseek") == {"model": "deepseek", "max_steps": 3}
    assert values(model="openai:b")["base_url"] == "http://localhost:1/v1"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "gbk"])
def test_the_file_is_read_as_windows_saves_it(file, encoding):
    file.write_bytes('instructions = """\r\n用中文\r\n回答"""\r\n'.encode(encoding))
    assert values() == {"instructions": "用中文\n回答"}


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ('modle = "local"', "Did you mean model"),
        ('api_key = "sk-secret"', "environment"),
        ("max_steps = true", "whole number"),
        ("temperature = 9", "0 to 2"),
        ('strategy = "magic"', "react"),
        ("[limits]", "no section"),
        ("model = “local”", "plain ASCII"),
        (r'tools = ["C:\Users\a.py"]', "single quotes"),
        (r'tools = ["C:\new\tools.py"]', "single ones"),
        ("tools = [", "not TOML"),
        ('instructions = "中文中文中文"'.encode() + b"\xff", "UTF-8"),
    ],
)
def test_a_mistake_names_its_file_line_and_cause(file, line, told):
    file.write_bytes(b"# mine\r\n" + (line if isinstance(line, bytes) else line.encode()) + b"\r\n")
    with pytest.raises(SetupError, match=rf"footwork\.toml, line 2: .*{told}") as raised:
        values()
    assert "sk-secret" not in str(raised.value)


@pytest.mark.parametrize(
    ("read", "text", "told"),
    [
        (read_json, '["a",\r\n]', "Remove the comma"),
        (read_json, '[\r// mine\r"a"]', "line 2.*comment"),
        (read_json, '```json\n["a"]\n```', "backticks"),
        (read_json, '["a"，"b"]', "plain ASCII"),
        (read_json, "", "file is empty"),
        (read_tasks, '[\n{"prompt": "a"}\n]', "one line"),
        (read_tasks, '{"prompt": "a", "answer": "**4**"}', "line 1.*regular expression"),
        (read_tasks, '{"prompt": "a", "effects": [{"name": null}]}', "name"),
    ],
)
def test_a_slip_in_json_is_named(file, read, text, told):
    file.write_bytes(text.encode())
    with pytest.raises(SetupError, match=told):
        read(file)


def test_a_bad_variable_is_named(file, monkeypatch):
    monkeypatch.setenv("FOOTWORK_MAX_STEPS", "many")
    with pytest.raises(SetupError, match=r"FOOTWORK_MAX_STEPS.*whole number"):
        values()


def test_paths_are_taken_from_the_files_own_folder(footwork, tmp_path):
    (folder := tmp_path / "配置 夹").mkdir()
    (folder / "工具.py").write_text("def ping():\n    return 'pong'\n")
    script(folder, act("ping"), final())
    text = 'model = "script:script.json"\ntools = ["工具.py"]\njournal = "记录.db"'
    (folder / "a.toml").write_text(text, encoding="utf-16")
    done = footwork("run", "go", "--json", env={"FOOTWORK_SETTINGS": "配置 夹/a.toml"})
    assert json.loads(done.stdout)["calls"][0]["result"] == "pong"
    assert len(json.loads(footwork("runs", "--json", "--journal", "sqlite:///配置 夹/记录.db").stdout)) == 1


def test_a_conversation_keeps_its_model_over_the_settings(footwork, tmp_path):
    footwork("run", "one", "-m", script(tmp_path, final("mine"), final("mine")))
    (tmp_path / "footwork.toml").write_text('model = "script:absent.json"')
    assert footwork("run", "two", "--after", "last").stdout == "mine\n"


def test_the_suggested_commands_reach_the_named_journal(footwork, tmp_path):
    model = script(tmp_path, act("database", text="x"), final())
    told = footwork("run", "go", "-m", model, "--approve", "effects", "--journal", "j.db").stderr
    assert "allow --journal j.db" in told
    assert footwork("show", "last").returncode == 2
    assert footwork("decide", "last", "allow", "--journal", "j.db").returncode == 0
    assert footwork("resume", "last", env={"FOOTWORK_JOURNAL": "j.db"}).stdout == "done\n"


def test_tab_completes_commands_tools_and_runs(footwork, tmp_path):
    def offered(line):
        asked = {"_FOOTWORK_COMPLETE": "complete_bash", "COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
        return footwork(env=asked).stdout.split()

    (tmp_path / "cars.py").touch()
    run = json.loads(footwork("run", "go", "--json", "--journal", "j.db", "-m", script(tmp_path, final())).stdout)
    assert offered("footwork do") == ["doctor"]
    assert offered("footwork run -t ca") == ["calculator", "cars.py"]
    assert offered("footwork show --journal j.db ") == ["last", run["id"]]


def test_a_gbk_console_gets_chinese_in_gbk(tmp_path):
    command = [sys.executable, "-m", "footwork", "run", "总结", "-m", script(tmp_path, final("好"), name="剧本.json")]
    env = os.environ | {"PYTHONIOENCODING": "gbk"}
    done = subprocess.run(command, input="合同".encode("gbk"), capture_output=True, env=env, cwd=tmp_path)
    assert done.stdout.decode("gbk").strip() == "好" and "剧本.json" in done.stderr.decode("gbk")
    assert "总结 合同" in subprocess.check_output([*command[:3], "runs"], env=env).decode("gbk")
