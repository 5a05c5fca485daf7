import errno
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from pypdf import PdfReader

from footwork import ToolError
from footwork.toolbox import pdf, pdf_tool


def text_of(file):
    return PdfReader(file).pages[0].extract_text().strip()


def test_never_overwrites():
    assert pdf("first") == "Saved to agent_response.pdf."
    assert pdf("second") == "Saved to agent_response-2.pdf."
    assert (text_of("agent_response.pdf"), text_of("agent_response-2.pdf")) == ("first", "second")


def test_calls_at_once_each_get_a_file(folder):
    texts = [f"第{number}份" for number in range(12)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(pdf, texts))
    assert sorted(map(text_of, folder.iterdir())) == sorted(texts)


@pytest.mark.parametrize(
    ("written", "saved"),
    [("报告", "报告.pdf"), ("./a.PDF", "a.PDF"), ("run.py", "run.py.pdf"), ("", "agent_response.pdf")],
)
def test_names(written, saved):
    assert pdf("hello", written) == f"Saved to {saved}."
    assert text_of(saved) == "hello"


@pytest.mark.parametrize(
    "name", ["../a.pdf", "..\\a.pdf", "..", "sub/a.pdf", "C:a.pdf", "NUL", "com1.pdf", "a\0.pdf", "a\n.pdf", "a" * 300]
)
def test_unsafe_names_are_refused(name, folder):
    with pytest.raises(ToolError, match=r"report\.pdf"):
        pdf("hello", name)
    assert list(folder.parent.rglob("*")) == [folder]


def test_an_absolute_path_must_be_in_the_folder(folder):
    assert pdf("hello", str(folder / "a.pdf")) == "Saved to a.pdf."
    with pytest.raises(ToolError, match="no folder"):
        pdf("hello", str(folder.parent / "a.pdf"))


def test_a_link_is_not_followed(folder):
    outside = folder.parent / "outside.pdf"
    try:
        Path("a.pdf").symlink_to(outside)
    except OSError:
        pytest.skip("this user may not make symbolic links")
    assert pdf("hello", "a.pdf") == "Saved to a-2.pdf."
    assert not outside.exists()


def test_a_full_disk_leaves_no_file(folder, monkeypatch):
    def write_half(path, _):
        path.write_text("%PDF")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(ToolError, match="No space left"):
        pdf("hello")
    assert not list(folder.iterdir())


def test_a_folder_of_its_own_is_created():
    pdf_tool(folder="out/reports")("hello")
    assert text_of("out/reports/agent_response.pdf") == "hello"


def test_empty_text_is_refused():
    with pytest.raises(ToolError, match="empty"):
        pdf("\n")
