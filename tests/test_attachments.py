"""Pictures and documents that come with a task, or from a tool."""

import base64
import io
import json
import sqlite3
from contextlib import closing

import PIL.Image
import pypdfium2
import pytest
from standins.deepseek import DeepSeek, Say
from standins.scribe import Scribe, document, plan
from support import act, final, prompt, script

from footwork import Agent, Hooks, SetupError, tool
from footwork._support import pictures
from footwork.core.model import Message, Request
from footwork.models import Abilities, Scripted
from footwork.models.anthropic.request import message_body
from footwork.models.ollama.wire import sent_message
from footwork.models.openai.responses import response_body
from footwork.models.profiles import PROFILES
from footwork.runtime.replay import replay
from footwork.toolbox import files_tool, pdf_tool


def saved(picture, kind="PNG", **options):
    picture.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


RED = saved(PIL.Image.new("RGB", (40, 30), "red"))


@pytest.fixture(scope="module")
def invoice(tmp_path_factory):
    """A photo that is a little askew, and lies on its side but for its EXIF."""
    folder = tmp_path_factory.mktemp("invoice")
    pdf_tool(folder=folder)(
        "| 品名 | 金额 |\n| --- | --- |\n| 面粉 | 380.00 |\n| 合计 Total | 1,264.50 |", "invoice.pdf"
    )
    page = pypdfium2.PdfDocument(folder / "invoice.pdf")[0].render(scale=2).to_pil().crop((60, 60, 1100, 380))
    exif = PIL.Image.Exif()
    exif[0x0112] = 6
    return saved(page.rotate(2, fillcolor="white").rotate(90, expand=True), "JPEG", exif=exif)


class Seeing(Scripted):
    async def open(self):
        return Abilities(native=True, sees=True)


class Blind(Scripted):
    def __init__(self, replies):
        super().__init__(replies)
        self.name = "blind"


def test_a_model_that_cannot_see_gets_the_text_after_its_plan_and_is_told(invoice):
    model = Scribe(*plan(), "Answer in English: 1,264.50")
    run = Agent(model).run("What is the total?", attachments=[("invoice.jpg", invoice)])
    [line] = [line for line in document(model.requests[-1]).splitlines() if "1,264.50" in line]
    assert "合计" in line and model.saw("read by OCR") and replay(run.events) is None
    assert not any("1,264.50" in document(one) for one in model.requests if one.purpose == "plan")


def test_files_reads_a_photo_and_a_scan_and_caches_their_text(invoice, tmp_path, monkeypatch):
    monkeypatch.setenv("FOOTWORK_CACHE", str(tmp_path / ".cache"))
    (tmp_path / "photo.jpg").write_bytes(invoice)
    PIL.Image.open(io.BytesIO(base64.b64decode(pictures.image_of(invoice).data))).save(tmp_path / "scan.pdf")
    files = files_tool(tmp_path)
    assert all("1,264.50" in files(name) for name in ("photo.jpg", "scan.pdf"))
    monkeypatch.setattr(pictures, "text_in", None)
    assert {source.partition(",")[0] for source in files(search="合计").sources} == {"photo.jpg", "scan.pdf"}


def test_a_picture_is_stored_once_is_shown_after_a_fork_and_goes_with_its_run(tmp_path):
    look = tool(lambda: "ok", name="look", read_only=True)
    agent = Agent(Seeing([act("look"), final(), final()]), [look], journal=tmp_path / "runs.db")
    run = agent.run("What colour?", attachments=[("red.png", RED)])
    fork, data = agent.fork(run.id, 2), pictures.image_of(RED).data
    for one in (agent.get(run.id), fork):
        assert [image.data for image in one.requests[-1].messages[0].images] == [data]
    assert replay(run.events) is None and "OCR" not in run.task
    with closing(sqlite3.connect(tmp_path / "runs.db")) as journal:
        assert "\n".join(journal.iterdump()).count(data) == 1
    for one in (fork, run):
        agent.delete(one.id)
    assert not any(data.encode() in file.read_bytes() for file in tmp_path.glob("runs.db*") if file.is_file())


def test_each_provider_gets_a_picture_in_its_own_form():
    image = pictures.image_of(RED)
    request = Request("step", (Message("user", "See?", images=(image,)),))
    assert sent_message(request.messages[0])["images"] == [image.data]
    assert message_body(request, PROFILES["anthropic"], "", {}, 0)["messages"][0]["content"][0]["source"] == {
        "type": "base64",
        "media_type": "image/png",
        "data": image.data,
    }
    assert response_body(request, PROFILES["openai"], "", {})["input"][0]["content"][1]["image_url"] == image.url
    with closing(DeepSeek(strict=False)) as server:
        server.replies = [Say(calls=[("camera", {})]), Say("Red.")]
        camera = tool(lambda: RED, name="camera", read_only=True)
        run = Agent("openai:gpt-4o", [camera], base_url=server.url).run("What colour?")
    assert server.bodies[-1]["messages"][-1]["content"][1] == {"type": "image_url", "image_url": {"url": image.url}}
    assert run.export().count(image.data) == 1 and len(run.calls[0].result) < 100


def test_a_tools_picture_is_read_for_a_model_that_cannot_see(invoice):
    camera = tool(lambda: invoice, name="camera", read_only=True)
    run = Agent(Scripted([act("camera"), final()]), [camera]).run("Total?")
    assert "1,264.50" in prompt(run.requests[-1]) and not any(one.images for one in run.requests[-1].messages)


@pytest.mark.parametrize("source", ["attachment", "tool"])
def test_a_fork_that_cannot_see_gets_the_text_of_what_the_first_model_saw(source, invoice, tmp_path):
    look = tool(lambda: invoice if source == "tool" else "ok", name="look", read_only=True)
    agent = Agent(Seeing([act("look"), final()]), [look], journal=tmp_path / "runs.db")
    run = agent.run("Total?", attachments=[("a.jpg", invoice)] * (source == "attachment"))
    fork = agent.get(agent.fork(run.id, 2, Blind([final()])).id)
    shown = prompt(fork.requests[-1])
    assert shown.count("1,264.50") == 1 and "read by OCR" in shown
    assert replay(fork.events) is None and "OCR" not in prompt(agent.get(run.id).requests[-1])


def test_a_second_model_that_cannot_see_is_told_so_where_there_is_no_ocr(monkeypatch):
    monkeypatch.setattr(pictures, "has_ocr", lambda: False)
    agent = Agent(Seeing([act("nope"), act("nope")]), [tool(lambda: "", name="look")], escalate=Blind([final()]))
    run = agent.run("What colour?", attachments=[("red.png", RED)])
    assert run.escalations and "cannot see pictures" in prompt(run.requests[-1])


def test_a_hook_sees_the_text_of_a_picture_before_any_model_can(invoice):
    class Hide(Hooks):
        def after_call(self, call, context):
            return call.result.replace("1,264.50", "[hidden]")

    agent = Agent(Seeing([act("look"), final()]), [tool(lambda: invoice, name="look")], hooks=[Hide()])
    fork = agent.fork(agent.run("Total?").id, 2, Blind([final()]))
    assert "[hidden]" in prompt(fork.requests[-1]) and "1,264.50" not in fork.export()


def test_an_id_is_not_shared_with_another_attachment():
    agent = Agent(Scripted([final()]), journal=":memory:")
    first, again = (agent.run("Total?", attachments=[("a.txt", "1")], id="invoice") for _ in range(2))
    assert first.events == again.events
    with pytest.raises(SetupError, match="other attachments"):
        agent.run("Total?", attachments=[("a.txt", "2")], id="invoice")


def test_a_history_may_have_pictures():
    parts = [{"type": "text", "text": "Look."}, {"type": "image_url", "image_url": {"url": pictures.image_of(RED).url}}]
    history = [{"role": "user", "content": parts}, {"role": "assistant", "content": "Yes."}]
    assert Agent(Seeing([final()])).run("What colour?", history=history).requests[0].messages[0].images


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("nowhere.jpg", "No such file"),
        (("empty.png", b""), "empty"),
        (("cut.png", RED[:60]), "damaged"),
        (("photo.heic", b"....ftypheic"), "JPEG or PNG"),
        (("huge.png", bytes(20_000_001)), "over 20 MB"),
        (("wide.png", saved(PIL.Image.new("1", (9000, 9000)))), "pixels"),
        (("tool.exe", b"MZ"), "kind of file"),
    ],
    ids=lambda value: value if isinstance(value, str) else value[0],
)
def test_a_bad_attachment_is_refused_and_nothing_runs(source, cause):
    agent = Agent(Seeing([final()]))
    with pytest.raises(SetupError, match=cause):
        agent.run("Look.", attachments=[source])
    assert not agent.runs()


def test_the_command_line_and_chat_attach_a_document(footwork, tmp_path):
    (tmp_path / "信.txt").write_text("租金 4200 元", "gb18030")
    model = script(tmp_path, final())
    assert "4200" in json.loads(footwork("run", "Sum up.", "--attach", "信.txt", "-m", model, "--json").stdout)["task"]
    chat = footwork("chat", "-m", model, stdin="/attach lost.txt\n/attach '信.txt'\nSum up.\n")
    assert chat.returncode == 0 and "lost.txt" in chat.stderr and "4200" in chat.stderr


def test_a_long_screenshot_is_refused_rather_than_misread():
    with pytest.raises(SetupError, match="Cut it"):
        Agent(Scripted([final()])).run("Total?", attachments=[("a.png", saved(PIL.Image.new("L", (800, 12_000))))])


def test_a_long_scanned_page_is_refused_too():
    scan = saved(PIL.Image.new("L", (800, 12_000)), "PDF")
    with pytest.raises(SetupError, match="Cut it"):
        Agent(Scripted([final()])).run("Total?", attachments=[("a.pdf", scan)])


def test_a_scan_of_sixteen_bits_keeps_its_ink():
    image = pictures.image_of(saved(PIL.Image.new("I;16", (40, 30), 8192)))
    assert PIL.Image.open(io.BytesIO(base64.b64decode(image.data))).getpixel((0, 0)) == (32, 32, 32)


def test_an_attachment_may_be_given_as_text():
    agent = Agent(Scripted([final()]))
    assert "租金 4200" in agent.run("Sum it up.", attachments=[("a.txt", "租金 4200，每月一付")]).task
    with pytest.raises(SetupError, match="bytes or text"):
        agent.run("Sum it up.", attachments=[("a.txt", 5)])


def test_deleting_a_run_erases_the_text_of_a_photo_that_it_read(footwork, invoice, tmp_path):
    (tmp_path / "photo.jpg").write_bytes(invoice)
    cache, model = tmp_path / ".cache", script(tmp_path, act("files", path="photo.jpg"), final())
    env = {"FOOTWORK_CACHE": str(cache)}
    assert footwork("run", "Read it.", "-t", "files", "-m", model, env=env).returncode == 0
    assert list(cache.glob("ocr/*"))
    assert footwork("delete", "last", env=env).returncode == 0 and not list(cache.glob("ocr/*"))
