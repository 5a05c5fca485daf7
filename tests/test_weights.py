"""Which file each spec leads to."""

import asyncio
import json
import subprocess
import sys

import pytest
from standins import tiny_llama
from standins.hub import isolated_hub
from support import script

from footwork.core.errors import SetupError
from footwork.core.events import Seat
from footwork.core.model import Abilities
from footwork.models.local import weights
from footwork.models.local.weights import DEFAULT, FALLBACKS
from footwork.runtime.rebuild import Deferred

FALLBACK, LAST_RESORT = FALLBACKS


@pytest.fixture(autouse=True)
def hub(monkeypatch, tmp_path):
    with isolated_hub(monkeypatch, tmp_path) as hub:
        yield hub


def locate(spec):
    return asyncio.run(weights.locate(str(spec)))


def ggufs(*names):
    return {name: b"GGUF" + name.encode() for name in names}


def shared_snapshot(tmp_path, repo):
    """The folder where huggingface_hub would have put `repo`."""
    folder = tmp_path / "huggingface" / "hub" / f"models--{repo.replace('/', '--')}"
    (folder / "refs").mkdir(parents=True)
    (folder / "refs" / "main").write_text("abc123")
    (folder / "snapshots" / "abc123").mkdir(parents=True)
    return folder / "snapshots" / "abc123"


@pytest.mark.parametrize("spec", ["~/模型 库/小.gguf", "模型 库/小.gguf", "模型 库"])
def test_a_gguf_on_disk_is_used_where_it_is(tmp_path, monkeypatch, spec):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "模型 库" / "小.gguf"
    path.parent.mkdir()
    path.write_bytes(b"GGUF")
    assert locate(spec) == path


@pytest.mark.parametrize("spec", [r"C:\models\a.gguf", "C:/models/a", "models/a.gguf", "./a", "../a", "~no0/a", "a"])
def test_a_missing_path_is_not_taken_for_a_repository(hub, spec):
    with pytest.raises(SetupError, match="There is no file or folder"):
        locate(spec)
    assert not hub.requests


def test_other_files_and_folders_are_refused(tmp_path):
    with pytest.raises(SetupError, match=r"holds no \.gguf or \.safetensors"):
        locate(tmp_path)
    (tmp_path / "page.gguf").write_text("<html>")
    with pytest.raises(SetupError, match="not a GGUF file"):
        locate(tmp_path / "page.gguf")


def test_a_folder_is_converted_once_and_again_when_it_changes(tmp_path):
    source = tiny_llama.write(tmp_path / "我的模型")
    first = locate(source)
    written = first.stat().st_mtime_ns
    assert locate(source) == locate(source / "model.safetensors") == first
    assert first.stat().st_mtime_ns == written

    (source / "chat_template.jinja").write_text("a new template")
    assert b"a new template" in locate(source).read_bytes()
    assert not first.exists()
    assert (source / "model.safetensors").exists()


def test_the_best_of_several_ggufs_is_chosen_and_announced(hub, capsys):
    hub.repos["o/r"] = ggufs("m-F16.gguf", "m-Q8_0.gguf", "mmproj-Q4_K_M.gguf", "m-Q4_0.gguf", "model-Q4_K_M.gguf")
    assert locate("o/r").name == "model-Q4_K_M.gguf"
    assert "Using model-Q4_K_M.gguf, one of 4" in capsys.readouterr().err


def test_a_model_converted_by_release_1_is_used_until_a_better_file_is_there(hub, tmp_path):
    folder = tmp_path / "cache/models/o/r"
    folder.mkdir(parents=True)
    for name in ("r-Q4_0.gguf", "r-Q4_Q8.gguf"):
        (folder / name).write_bytes(b"GGUF")
        assert locate("o/r") == folder / name


@pytest.mark.parametrize("wanted", ["big/m-Q8_0.gguf", "m-Q8_0.gguf", "q8_0"])
def test_a_file_is_chosen_by_name_or_quantisation(hub, wanted):
    hub.repos["o/r"] = ggufs("m-Q4_0.gguf", "big/m-Q8_0.gguf")
    locate("o/r")
    assert locate(f"o/r:{wanted}").read_bytes() == b"GGUFbig/m-Q8_0.gguf"


def test_a_wrong_file_name_lists_the_right_ones(hub):
    hub.repos["o/r"] = ggufs("m-Q4_0.gguf", "m-Q8_0.gguf")
    with pytest.raises(SetupError, match=r"Choose one of: m-Q4_0\.gguf, m-Q8_0\.gguf"):
        locate("o/r:m.gguf")


def test_a_split_model_needs_all_its_parts(hub):
    hub.repos["o/r"] = ggufs("m-00002-of-00002.gguf", "m-00001-of-00002.gguf")
    first = locate("o/r")
    assert first.name == "m-00001-of-00002.gguf"
    second = first.with_name("m-00002-of-00002.gguf")
    second.unlink()
    assert locate("o/r") == first
    assert second.exists()


def test_downloaded_safetensors_are_converted_and_deleted(hub, tmp_path):
    hub.repos["o/r"] = tiny_llama.files(shards=2) | {"pytorch_model.bin": b"unused"}
    assert locate("o/r") == tmp_path / "cache/models/o/r/r-Q8_0.gguf"
    assert not list(tmp_path.rglob("*.safetensors"))
    assert not any(request.path.endswith(".bin") for request in hub.requests)


def test_safetensors_are_converted_to_the_quantisation_that_is_named(hub):
    hub.repos["o/r"] = tiny_llama.files()
    assert [locate(spec).name for spec in ("o/r", "o/r:f16", "o/r")] == ["r-Q8_0.gguf", "r-F16.gguf", "r-Q8_0.gguf"]
    with pytest.raises(SetupError, match="Choose one of: Q4_Q8, Q4_0, Q8_0, F16"):
        locate("o/r:Q6_K")


def test_another_architecture_is_refused_before_its_weights_are_fetched(hub):
    hub.repos["o/r"] = tiny_llama.files(config={"model_type": "gemma"})
    with pytest.raises(SetupError, match="gemma"):
        locate("o/r")
    assert not any(request.path.endswith(".safetensors") for request in hub.requests)


def test_a_repository_without_a_model(hub):
    hub.repos["o/r"] = {"README.md": b"Hello"}
    with pytest.raises(SetupError, match="neither a GGUF file nor a safetensors model"):
        locate("o/r")


def test_the_default_is_qwen(hub):
    hub.repos = {DEFAULT.id: ggufs("Qwen3-Q4_K_M.gguf", DEFAULT.wanted), FALLBACK.id: tiny_llama.files()}
    assert locate("").name == DEFAULT.wanted


@pytest.mark.parametrize("status", [401, 403, 404])
@pytest.mark.parametrize("refused", [f"{DEFAULT.id}/tree/main", DEFAULT.wanted])
def test_a_refused_default_falls_back_in_one_line(hub, capsys, refused, status):
    hub.repos = {DEFAULT.id: ggufs(DEFAULT.wanted), FALLBACK.id: tiny_llama.files()}
    hub.refusals[refused] = status
    assert locate("").name.startswith("SmolLM3-3B")
    assert capsys.readouterr() == ("", f"The hub refused {DEFAULT.id}, so the model is {FALLBACK.id} instead.\n")


def test_the_last_resort_is_fetched_when_both_others_are_refused(hub):
    hub.repos = {LAST_RESORT.id: tiny_llama.files()}
    assert locate("").name.startswith("SmolLM2-1.7B-Instruct")


def test_a_model_on_disk_beats_any_download_and_the_better_of_two_wins(hub):
    hub.repos = {one.id: tiny_llama.files() for one in FALLBACKS} | {DEFAULT.id: ggufs(DEFAULT.wanted)}
    worse = locate(LAST_RESORT.id)
    assert locate("") == worse
    better = locate(FALLBACK.id)
    assert locate("") == better


def test_models_are_pulled_listed_and_removed(hub, footwork, tmp_path):
    hub.repos = {FALLBACK.id: tiny_llama.files(), "o/r": ggufs("m.gguf")}
    assert footwork("models", "list").stdout == "`local` has no model yet. Run: footwork models pull\n"
    assert footwork("models", "pull").stdout.endswith("SmolLM3-3B-Q8_0.gguf\n")
    assert footwork("models", "pull", "local:o/r").returncode == 0
    own = tiny_llama.write(tmp_path / "mine")
    assert footwork("models", "pull", own).returncode == 0

    listed = json.loads(footwork("models", "list", "--json").stdout)
    default, converted, pulled = (one["name"] for one in listed["models"])
    assert (default, pulled, listed["default"]) == (FALLBACK.id, "o/r", FALLBACK.id)

    for name in ("local:o/r", converted):
        assert footwork("models", "rm", name).stdout.startswith("Removed")
    assert [line.split()[0] for line in footwork("models", "list").stdout.splitlines()] == [FALLBACK.id, "`local`"]
    assert (own / "model.safetensors").exists()


@pytest.mark.parametrize("name", ["o", "o/x", "../..", "o/..", "o/*", "", "local"])
def test_rm_takes_only_a_listed_name(hub, footwork, name):
    hub.repos = {"o/r": ggufs("m.gguf")}
    kept = locate("o/r")
    refused = footwork("models", "rm", name)
    assert (refused.returncode, kept.exists()) == (2, True)
    assert "It holds: o/r." in refused.stderr


def test_a_failing_hub_is_no_reason_to_fall_back(hub):
    hub.repos = {FALLBACK.id: tiny_llama.files()}
    hub.refusals[f"{DEFAULT.id}/tree/main"] = 503
    with pytest.raises(SetupError, match="HTTP 503"):
        locate("")


def test_defaults_in_the_hugging_face_cache_are_used_and_left_alone(hub, tmp_path):
    source = tiny_llama.write(shared_snapshot(tmp_path, FALLBACK.id))
    assert locate("").name.startswith("SmolLM3-3B")
    assert (source / "model.safetensors").exists()

    qwen = shared_snapshot(tmp_path, DEFAULT.id) / DEFAULT.wanted
    qwen.write_bytes(b"GGUF")
    assert locate("") == qwen
    assert not hub.requests


def test_offline_uses_the_cache_or_explains(hub, monkeypatch):
    hub.repos["o/r"] = ggufs("m.gguf")
    path = locate("o/r")
    hub.requests.clear()
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert locate("o/r") == path
    with pytest.raises(SetupError, match=r"HF_HUB_OFFLINE is set.*local:PATH"):
        locate("")
    assert not hub.requests


def test_a_cached_model_needs_no_network_and_no_heavy_import(hub, tmp_path):
    hub.repos[FALLBACK.id] = tiny_llama.files()
    specs = ["", FALLBACK.id, str(tiny_llama.write(tmp_path / "folder"))]
    for spec in specs:
        locate(spec)
    hub.requests.clear()
    program = (
        "import asyncio, sys; from footwork.models.local.weights import locate\n"
        "for spec in sys.argv[1:]: asyncio.run(locate(spec))\n"
        "print({'numpy', 'gguf', 'huggingface_hub', 'rich'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program, *specs], text=True) == "set()\n"
    assert not hub.requests


def test_a_resumed_run_keeps_the_model_that_local_meant(tmp_path):
    pinned = script(tmp_path, "Hi")
    model = Deferred(Seat("local", "steps", abilities=Abilities(exact_name=pinned)))
    assert (model.name, asyncio.run(model.open()).exact_name) == ("local", pinned)
