import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

KEY = "sk-the-right-key-0123"


class Everything(BaseHTTPRequestHandler):
    """Ollama, an OpenAI-compatible server and a wiki, and a hub that has no models."""

    def do_GET(self):
        path = self.path.partition("?")[0]
        bodies = {"/api/tags": {"models": [{"name": "qwen3:latest"}]}, "/v1/models": {}, "/w/api.php": {"query": {}}}
        refused = path == "/v1/models" and self.headers["Authorization"] != f"Bearer {KEY}"
        self.send_response(401 if refused else 200 if path in bodies else 404)
        self.end_headers()
        self.wfile.write(json.dumps(bodies.get(path)).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def doctor(footwork, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Everything) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        own = dict.fromkeys(["HF_ENDPOINT", "OLLAMA_HOST", "FOOTWORK_WIKIPEDIA_URL"], url)
        own |= dict.fromkeys(["FOOTWORK_CACHE", "HF_HUB_CACHE"], str(tmp_path / "cache"))
        own |= {"DEEPSEEK_API_KEY": "", "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1"}

        def doctor(*words, **env):
            done = footwork("doctor", "--json", *(word.format(url=url) for word in words), env=own | env)
            assert KEY not in done.stdout + done.stderr
            return done.returncode, {one["subject"]: f"{one['level']} {one['text']}" for one in json.loads(done.stdout)}

        yield doctor
        server.shutdown()


def test_a_gap_in_what_is_not_chosen_is_no_failure(doctor):
    status, found = doctor(FOOTWORK_MODEL="ollama:qwen3")
    assert status == 0 and found["ollama"].endswith("qwen3:latest") and found["wikipedia"].startswith("ok")
    assert found["deepseek"].startswith("gap") and "DEEPSEEK_API_KEY" in found["deepseek"]
    assert found["setting"] == 'ok model = "ollama:qwen3", from FOOTWORK_MODEL'


def test_each_problem_says_what_to_do(doctor):
    status, found = doctor("-m", "ollama:llama3.2", "-t", "absent.py")
    assert status == 1 and "ollama pull llama3.2" in found["ollama"] and found["tools"].startswith("problem")
    status, found = doctor()
    assert status == 1 and found["weights"].startswith("gap") and found["model hub"].startswith("problem")


@pytest.mark.parametrize(("key", "status", "told"), [(KEY, 0, "answers"), ("wrong", 1, "OPENAI_API_KEY")])
def test_the_chosen_models_key_is_tried(doctor, key, status, told):
    result, found = doctor("-m", "openai:any", "--base-url", "{url}/v1", OPENAI_API_KEY=key)
    assert result == status and told in found["openai"]


def test_broken_settings_are_a_finding(doctor, tmp_path):
    (tmp_path / "footwork.toml").write_text("model = local")
    status, found = doctor()
    assert status == 1 and "line 1" in found["settings"] and found["engine"].startswith("ok")
