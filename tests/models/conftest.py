import asyncio
import os
import shutil
import socket
import subprocess
import sys
from contextlib import closing, contextmanager

import httpx2
import pytest
from standins.deepseek import KEY, DeepSeek
from support import TINY, eventually, require

from footwork.core.model import Message, Request
from footwork.models.http import endpoint
from footwork.models.local.weights import locate
from footwork.models.profiles import PROFILES

# The smallest model calls no tool of its own accord, so both templates show it a few calls to copy.
SHOTS = "".join(
    f"<|im_start|>user\nGet the tide in {harbour}.<|im_end|>\n<|im_start|>assistant\n"
    f'<tool_call>\n{{"name": "get_tide", "arguments": {{"harbour": "{harbour}"}}}}\n</tool_call><|im_end|>\n'
    for harbour in ("Hull", "Cork", "Oslo")
)
GO_CHAT = "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}%s<|im_end|>\n{{ end }}<|im_start|>assistant\n"
GO_CALLS = (
    '{{ if .ToolCalls }}<tool_call>\n{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", '
    '"arguments": {{ .Function.Arguments }}}\n{{ end }}</tool_call>{{ end }}'
)
GO_TOOLS = "{{ if .Tools }}<|im_start|>system\n{{ range .Tools }}{{ .Function }}{{ end }}<|im_end|>\n%s{{ end }}"
JINJA = (
    "{% if tools %}<|im_start|>system\n{% for tool in tools %}{{ tool.function | tojson }}{% endfor %}<|im_end|>\n"
    + SHOTS
    + "{% endif %}{% for message in messages %}<|im_start|>{{ message.role }}\n{{ message.content }}"
    '{% for call in message.tool_calls or [] %}<tool_call>\n{"name": "{{ call.function.name }}", '
    '"arguments": {{ call.function.arguments | tojson }}}\n</tool_call>{% endfor %}<|im_end|>\n{% endfor %}'
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
LLAMA_SERVER = """
import sys, xllamacpp
params = xllamacpp.CommonParams()
params.model.path, params.port, params.api_keys = sys.argv[1], int(sys.argv[2]), [sys.argv[3]]
params.hostnames, params.n_ctx, params.n_parallel, params.warmup = ["127.0.0.1"], 1024, 1, False
params.cpuparams.n_threads = params.cpuparams_batch.n_threads = 1
server = xllamacpp.Server(params)
sys.stdin.read()
"""


@pytest.fixture(autouse=True)
def _plain_environment(monkeypatch):
    for name in ("OPENAI_BASE_URL", "OLLAMA_HOST", *(one for some in PROFILES.values() for one in some.key_variables)):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(endpoint, "FIRST_PAUSE", 0.001)


@pytest.fixture
def deepseek(monkeypatch):
    monkeypatch.setenv("DEEPSEEK_API_KEY", KEY)
    with closing(DeepSeek()) as api:
        yield api


@pytest.fixture
def server():
    with closing(DeepSeek(strict=False)) as api:
        yield api


@pytest.fixture
def closed_port():
    """A port that is ours, and that nothing listens on."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.fixture
def ask():
    def ask(model, text="Hi", emit=lambda delta: None, **options):
        async def reply():
            await model.open()
            return await model.reply(Request("test", (Message("user", text),), **options), emit)

        return asyncio.run(reply())

    return ask


@pytest.fixture(scope="session")
def weights():
    return asyncio.run(locate(TINY.removeprefix("local:")))


@pytest.fixture(scope="session")
def tool_weights(weights, tmp_path_factory):
    """The same weights, with a chat template that supports tools."""
    copy = tmp_path_factory.mktemp("weights") / "tools.gguf"
    command = [sys.executable, "-m", "gguf.scripts.gguf_new_metadata", weights, copy, "--chat-template", JINJA]
    subprocess.run([*command, "--force"], check=True, capture_output=True)
    yield copy
    copy.unlink()


@pytest.fixture(scope="session")
def llama_server(tool_weights):
    port = _free_port()
    with _serving([sys.executable, "-c", LLAMA_SERVER, tool_weights, str(port), KEY], port, "/health") as url:
        yield f"{url}/v1"


@pytest.fixture(scope="session")
def ollama(weights, tmp_path_factory):
    """A real Ollama that has the models `plain` and `tools`."""
    require(shutil.which("ollama"), "needs Ollama on the PATH; `bash .ci/ollama` installs it")
    home, port = tmp_path_factory.mktemp("ollama"), _free_port()
    own = {"HOME": home, "OLLAMA_MODELS": home / "models", "OLLAMA_HOST": f"127.0.0.1:{port}", "OLLAMA_NO_CLOUD": "1"}
    env = os.environ | {name: str(value) for name, value in own.items()}
    with _serving(["ollama", "serve"], port, "/api/version", env=env) as url:
        for name, template in {"plain": GO_CHAT % "", "tools": GO_TOOLS % SHOTS + GO_CHAT % GO_CALLS}.items():
            recipe = (
                f'FROM "{weights}"\nTEMPLATE """{template}"""\nPARAMETER num_thread 1\nPARAMETER repeat_penalty 1\n'
            )
            (home / "Modelfile").write_text(recipe, encoding="utf-8")
            subprocess.run(["ollama", "create", name], cwd=home, env=env, check=True, capture_output=True)
        yield url
    shutil.rmtree(home)


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def _serving(command, port, health, **options):
    def is_ready():
        assert child.poll() is None, f"{command[0]} ended before it served"
        try:
            return httpx2.get(url + health, trust_env=False).is_success
        except httpx2.TransportError:
            return False

    url, quiet = f"http://127.0.0.1:{port}", subprocess.DEVNULL
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, **options) as child:
        try:
            eventually(is_ready)
            yield url
        finally:
            child.terminate()
