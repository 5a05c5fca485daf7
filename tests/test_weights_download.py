"""Downloads over a bad network, onto a bad disk, and alongside each other."""

import asyncio
import errno
import os
import random
import socket
import subprocess
import sys
from types import SimpleNamespace

import pytest
from standins import tiny_llama
from standins.hub import isolated_hub

from footwork.core.errors import SetupError
from footwork.models.local import hub as client
from footwork.models.local.weights import locate

MODEL = b"GGUF" + random.Random(0).randbytes(100_000)
WAYS_OUT = r"HF_ENDPOINT to a mirror.*local:PATH.*hosted model"


@pytest.fixture(autouse=True)
def hub(monkeypatch, tmp_path):
    with isolated_hub(monkeypatch, tmp_path) as hub:
        hub.repos["o/r"] = {"m.gguf": MODEL}
        yield hub


def fetch():
    return asyncio.run(locate("o/r")).read_bytes()


def test_any_file_of_any_repository(hub, tmp_path):
    hub.repos["o/other"] = {"onnx/词 表#1.txt": b"words", "empty.json": b"", "../outside": b"no", "/root": b"no"}
    files = asyncio.run(client.list_files("o/other"))
    assert list(files) == ["onnx/词 表#1.txt", "empty.json"]
    for name, file in files.items():
        assert asyncio.run(client.download(file, tmp_path)) == tmp_path / name
        assert (tmp_path / name).read_bytes() == hub.repos["o/other"][name]


def test_a_dropped_connection_continues_where_it_broke(hub):
    hub.cuts = [1000, 2000]
    assert fetch() == MODEL
    assert [request.range for request in hub.downloads()] == [None, "bytes=1000-", "bytes=3000-"]


@pytest.mark.parametrize("honours_ranges", [True, False])
def test_a_failed_download_is_resumed_by_the_next_run(hub, honours_ranges):
    hub.cuts = [40_000, 0]
    with pytest.raises(SetupError, match="40 kB of 100 kB is kept"):
        fetch()
    hub.honours_ranges = honours_ranges
    assert fetch() == MODEL
    assert hub.downloads()[-1].range == "bytes=40000-"


def test_a_cancelled_download_is_resumed(hub, tmp_path):
    hub.cuts, hub.stall = [90_000], True

    async def cancel_midway():
        task = asyncio.create_task(locate("o/r"))
        while not task.done() and not any(part.stat().st_size for part in tmp_path.rglob("*.part")):
            await asyncio.sleep(0.01)
        task.cancel()
        await task

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(cancel_midway())
    assert not list(tmp_path.rglob("*.gguf"))
    assert fetch() == MODEL
    assert hub.downloads()[-1].range


def test_a_stalled_download_reconnects(hub, monkeypatch):
    monkeypatch.setenv("HF_HUB_DOWNLOAD_TIMEOUT", "1")
    hub.cuts, hub.stall = [1000], True
    assert fetch() == MODEL
    assert hub.downloads()[-1].range == "bytes=1000-"


def test_a_wrong_checksum_is_never_kept(hub, tmp_path):
    hub.corrupts = True
    with pytest.raises(SetupError, match="checksum is wrong"):
        fetch()
    assert not list(tmp_path.rglob("m.gguf*"))
    hub.corrupts = False
    assert fetch() == MODEL


def test_the_token_goes_to_the_hub_and_not_where_it_redirects(hub, monkeypatch):
    monkeypatch.setattr(client, "HUB", os.environ["HF_ENDPOINT"].rstrip("/"))
    monkeypatch.setenv("HF_TOKEN", "hf_made_up")
    fetch()
    sent = {(request.server, request.authorization) for request in hub.requests}
    assert sent == {("hub", "Bearer hf_made_up"), ("storage", None)}


@pytest.mark.parametrize("own", ["", "for-the-mirror"])
def test_a_mirror_gets_only_the_token_that_is_meant_for_it(hub, monkeypatch, own):
    monkeypatch.setenv("HF_TOKEN", "hf_made_up")
    monkeypatch.setenv("FOOTWORK_HF_TOKEN", own)
    fetch()
    assert {one.authorization for one in hub.requests if one.server == "hub"} == {f"Bearer {own}" if own else None}


def test_a_silent_hub_names_the_ways_out(hub, monkeypatch):
    monkeypatch.setattr(client, "PATIENCE", 0.2)
    hub.silent = True
    with pytest.raises(SetupError, match=f"does not answer.*{WAYS_OUT}"):
        asyncio.run(locate(""))


def test_a_closed_port_names_the_ways_out_and_hides_a_password(monkeypatch):
    monkeypatch.setattr(client, "PATIENCE", 1)
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://me:secret@127.0.0.1:{bound.getsockname()[1]}/")
        with pytest.raises(SetupError, match=WAYS_OUT) as raised:
            fetch()
    assert "secret" not in str(raised.value)


def test_a_login_page_in_place_of_the_hub(hub):
    hub.refusals["/tree/main"] = 200
    with pytest.raises(SetupError, match=f"not a model hub.*{WAYS_OUT}"):
        fetch()


def test_an_endpoint_without_a_scheme(hub, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", hub.url().removeprefix("http://"))
    with pytest.raises(SetupError, match="HF_ENDPOINT must start with https://"):
        fetch()


def test_too_little_space_is_found_before_downloading(hub, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=5000))
    with pytest.raises(SetupError, match=r"needs 100 kB.*5 kB free.*FOOTWORK_CACHE"):
        fetch()
    assert not hub.downloads()


def test_a_disk_that_fills_up_meanwhile(monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(client, "_append", full)
    with pytest.raises(SetupError, match=r"the disk is full.*FOOTWORK_CACHE"):
        fetch()


def test_piped_progress_is_a_few_plain_lines(hub, capsys):
    hub.repos["o/r"] = {"m.gguf": b"GGUF" + bytes(8_000_000)}
    fetch()
    lines = ["Downloading o/r/m.gguf (8 MB)", *(f"  {done} MB of 8 MB" for done in (2, 4, 6, 8))]
    assert capsys.readouterr() == ("", "\n".join(lines) + "\n")


@pytest.mark.parametrize("files", [{"m.gguf": MODEL}, tiny_llama.files()], ids=["gguf", "safetensors"])
def test_two_processes_fetch_a_model_once(hub, files):
    hub.repos["o/r"] = files
    hub.cuts, hub.stall = [10], True
    program = "import asyncio; from footwork.models.local.weights import locate; print(asyncio.run(locate('o/r')))"
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", program], **options) as first:
        assert hub.stalled.wait(60)
        with subprocess.Popen([sys.executable, "-c", program], **options) as second:
            waiting = second.stderr.readline()
            hub.closed.set()
            assert first.stdout.read() == second.stdout.read()
    assert waiting.startswith("Waiting for another run")
    assert (first.returncode, second.returncode) == (0, 0)
    assert len([request for request in hub.downloads() if not request.range]) == len(files)
