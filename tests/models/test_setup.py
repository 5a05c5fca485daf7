"""Names, settings, keys and proxies."""

import json
import subprocess
import sys

import pytest
from standins.deepseek import KEY, Say, error

from footwork import Agent, SetupError
from footwork.models import load_model


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("deepseek-chat", "successor is deepseek:deepseek-flash"),
        ("deepseek:deepseek-chat", "Use deepseek:deepseek-flash"),
        ("deepseek-v4-pro", "deepseek:deepseek-v4-pro"),
        ("gpt-4o", "openai:gpt-4o"),
        ("llama3.2", "ollama:llama3.2"),
        ("qwen3:4b", "ollama:qwen3:4b"),
        ("Qwen/Qwen3-4B", "local:Qwen/Qwen3-4B"),
        ("ollama", "after the colon"),
        ("openai:", "after the colon"),
        ("deepseek", "DEEPSEEK_API_KEY"),
        ("openai:gpt-4o", "OPENAI_API_KEY"),
        ("nonsense", "ollama:NAME"),
    ],
)
def test_a_wrong_name_or_a_missing_key_says_what_to_do(name, words):
    with pytest.raises(SetupError, match=words):
        Agent(name)


@pytest.mark.parametrize(
    "settings",
    [{"base_url": "localhost:80"}, {"base_url": "http://u:hunter2@h:x"}, {"timeout": 0}, {"extra": {"a": object()}}],
)
def test_a_wrong_setting_is_named_and_not_quoted(settings):
    with pytest.raises(SetupError, match=f"^{min(settings)} must be") as raised:
        load_model("openai:x", **settings)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("key", ["sk-hunter2\nmore", "sk-hunter2 more", "“sk-hunter2”"])
def test_a_malformed_key_is_refused_and_not_shown(monkeypatch, key):
    monkeypatch.setenv("DEEPSEEK_API_KEY", key)
    with pytest.raises(SetupError, match="DEEPSEEK_API_KEY") as raised:
        Agent("deepseek")
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("echo", [error(401, f"Bad key {KEY}"), error(401, f"Bad key ****{KEY[-4:]}"), Say(KEY)])
def test_an_echoed_key_is_neither_stored_nor_traced(server, monkeypatch, capsys, echo):
    monkeypatch.setenv("OPENAI_API_KEY", f" {KEY}\n")
    server.replies.append(echo)
    run = Agent("openai:x", base_url=server.url, verbose=True).run("Hi")
    assert server.seen[0].headers["Authorization"] == f"Bearer {KEY}"
    assert "[hidden]" in repr(run.events) and KEY[-4:] not in repr(run.events).replace(run.id, "")
    assert KEY not in capsys.readouterr().err


def test_credentials_in_settings_are_sent_but_never_stored(server, tmp_path):
    url = server.url.replace("//", "//me:hunter2%21@") + "/v1?api-version=1&api_key=hunter3"
    extra = {"max_tokens": 9, "vendor": {"apiKey": "hunter4", "region": "eu"}, "note": "Bearer hunter5"}
    server.replies.append(error(400, "hunter2! bWU6aHVudGVyMiE= hunter3 hunter4 hunter5"))
    run = Agent("openai:x", base_url=url, extra=extra, journal=tmp_path / "runs.db").run("Hi")
    (sent,) = server.seen
    assert sent.path == "/v1/chat/completions?api-version=1&api_key=hunter3" and sent.body.items() >= extra.items()
    assert sent.headers["Authorization"] == "Basic bWU6aHVudGVyMiE="
    assert run.reason.count("[hidden]") == 5
    assert not any(b"hunter" in file.read_bytes() for file in tmp_path.glob("runs.db*") if file.is_file())
    public = {"base_url": f"{server.url}/v1?api-version=1", "extra": {"max_tokens": 9, "vendor": {"region": "eu"}}}
    assert run.events[0].setup.seat.settings == public


def test_a_proxy_is_used_except_for_loopback(server, deepseek, monkeypatch):
    for name in ("http_proxy", "HTTP_PROXY"):
        monkeypatch.setenv(name, server.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    server.replies.append(Say("By proxy."))
    deepseek.replies.append(Say("Direct."))
    assert Agent("deepseek", base_url="http://models.invalid/v1").run("Hi").answer == "By proxy."
    assert Agent("deepseek", base_url=deepseek.url).run("Hi").answer == "Direct."
    assert [request.path for request in server.seen] == ["http://models.invalid/v1/chat/completions"]


def test_a_server_that_is_down_fails_the_run(closed_port):
    run = Agent("openai:x", base_url=f"http://127.0.0.1:{closed_port}").run("Hi")
    assert run.status == "failed" and f"{closed_port} cannot be reached" in run.reason


def test_a_hosted_model_loads_nothing_of_the_local_one(server):
    server.replies.append(Say("Hi"))
    program = f"""import json, sys, footwork
assert footwork.Agent("openai:x", base_url="{server.url}").run("Hi").answer == "Hi"
print(json.dumps(list(sys.modules)))"""
    done = subprocess.run([sys.executable, "-W", "error", "-c", program], capture_output=True, check=True)
    assert not {"xllamacpp", "numpy", "huggingface_hub", "footwork.models.local"} & set(json.loads(done.stdout))
