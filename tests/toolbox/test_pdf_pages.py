from pathlib import Path

import pytest
import reportlab
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pypdf import PdfReader

from footwork import ToolError
from footwork.core.errors import SetupError
from footwork.toolbox import pdf, pdf_tool
from footwork.toolbox.pdf import fonts
from footwork.toolbox.pdf.layout import Layout
from footwork.toolbox.pdf.pages import render
from footwork.toolbox.pdf.text import width_of

WIDTH = 480
VERA_BOLD = Path(reportlab.__file__).with_name("fonts") / "VeraBd.ttf"


@pytest.fixture
def no_system_fonts(monkeypatch):
    monkeypatch.setattr(fonts, "font_folders", lambda: ())


def pages(text):
    pdf(text)
    return [page.extract_text() for page in PdfReader("agent_response.pdf").pages]


def fonts_used():
    fonts = PdfReader("agent_response.pdf").pages[0]["/Resources"]["/Font"]
    return " ".join(font.get_object()["/BaseFont"] for font in fonts.values())


def laid_out(text):
    """(left, runs) for each stretch of text."""
    return [placed for line in Layout(text, fonts.Fonts(), WIDTH).lines() for placed in line.texts]


def squeezed(text):
    return "".join(text.split())


@pytest.mark.parametrize("system_fonts", [True, False])
def test_chinese_and_curly_quotes(system_fonts, request):
    if not system_fonts:
        request.getfixturevalue("no_system_fonts")
    text = "I’m “Footwork” — 我是一个智能助手，繁體也行。"
    assert squeezed(pages(text)[0]) == squeezed(text)


def test_with_no_fonts_the_result_says_what_fell_short(no_system_fonts):
    assert pdf("你好 🚀\x1b") == (
        "Saved to agent_response.pdf. Characters with no font are shown as [rocket] [U+001B]."
    )
    assert "[rocket][U+001B]" in PdfReader("agent_response.pdf").pages[0].extract_text()


def test_chinese_is_embedded_on_a_machine_with_no_fonts(no_system_fonts):
    assert pdf("你好，臺灣，かな，한국어") == "Saved to agent_response.pdf."
    assert "+NotoSansSC" in fonts_used()  # The + marks an embedded subset.
    assert Path("agent_response.pdf").stat().st_size < 100_000


def test_without_the_font_package_the_result_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setattr(fonts, "font_folders", lambda: (tmp_path,))
    monkeypatch.setattr(fonts, "_FONT_PACKAGES", ("reportlab", "not_installed"))
    assert pdf("Hi 你").endswith(f"shown as [U+4F60]. {fonts.NO_CHINESE}")
    assert "[U+4F60]" in PdfReader("agent_response.pdf").pages[0].extract_text()


def test_a_system_font_is_found_and_a_broken_one_passed_over(tmp_path, monkeypatch):
    (folder := tmp_path / "fonts" / "nested").mkdir(parents=True)
    (folder / "Arial.ttf").write_bytes(b"OTTO" + bytes(100))
    (folder / "DejaVuSans.ttf").write_bytes(VERA_BOLD.read_bytes())
    monkeypatch.setattr(fonts, "font_folders", lambda: (folder.parent,))
    pdf("hello")
    assert "+BitstreamVeraSans-Bold" in fonts_used()


def test_the_variable_names_a_font(monkeypatch):
    monkeypatch.setenv("FOOTWORK_PDF_FONT", str(VERA_BOLD))
    pdf("hello")
    assert "+BitstreamVeraSans-Bold" in fonts_used()


def test_a_font_that_cannot_be_used():
    with pytest.raises(SetupError, match="no font file"):
        pdf_tool(font="missing.ttf")
    Path("broken.ttf").write_text("not a font")
    with pytest.raises(ToolError, match="TrueType"):
        pdf_tool(font="broken.ttf")("hello")


def test_markdown_becomes_style():
    placed = laid_out("# Title\n*slant* **heavy** `code` ~~gone~~ **注意：**这样")
    styles = {run.text: run.style for _, runs in placed for run in runs}
    assert styles["Title"].size > styles["slant"].size
    assert styles["slant"].italic and styles["heavy"].bold and styles["code"].code and styles["gone"].struck
    assert styles["注意："].bold and not styles["这样"].bold


def test_lists_count_and_nest():
    lefts = {"".join(run.text for run in runs).strip(): left for left, runs in laid_out("3. a\n   - b\n3. c")}
    assert list(lefts) == ["3.", "a", "•", "b", "4.", "c"]
    assert lefts["a"] == lefts["c"] < lefts["b"]


def test_single_line_breaks_are_kept():
    assert pages("one\ntwo\r\nthree")[0].split("\n")[:3] == ["one", "two", "three"]


@pytest.mark.parametrize(
    "text",
    [
        '<b>bold</b> <img src="a.png"/> <font size=90> &amp; a < b <!-- note -->',
        "2*3*4 and 2**10 or 3**2",
        "[1]: https://example.invalid/source",
        "| a |\n|---|\n| one | extra |",
        ">" * 200 + " deep",
    ],
)
def test_shown_as_written(text):
    assert squeezed(pages(text)[0]) == squeezed(text)


def test_links_and_images_are_only_words():
    assert pages("[site](https://example.invalid) ![cat](cat.png)")[0].strip() == (
        "site (https://example.invalid) cat (cat.png)"
    )
    page = PdfReader("agent_response.pdf").pages[0]
    assert not page.images and "/Annots" not in page


@pytest.mark.parametrize(
    ("text", "unit"),
    [
        ("好，" * 3000, "好"),
        ("Z" * 9000, "Z"),
        ("```\n" + "Z " * 6000 + "\n```", "Z"),
        ("| a | b |\n|-|-|\n| c | " + "Z " * 6000 + "|", "Z"),
        ("| " + "Z " * 6000 + "|\n|-|\n| c |", "Z"),
        ("| Z " * 60 + "|\n" + "|-" * 60 + "|\n" + ("| Z " * 60 + "|\n") * 40, "Z"),
        ("".join("  " * depth + "- " + "Z " * 300 + "\n" for depth in range(18)), "Z"),
    ],
    ids=["chinese", "word", "code", "cell", "header", "columns", "nesting"],
)
def test_long_text_wraps_and_paginates_whole(text, unit):
    written = pages(text)
    assert len(written) > 1
    assert "".join(written).count(unit) == text.count(unit)
    assert all(left >= 0 and left + width_of(runs) <= WIDTH + 0.01 for left, runs in laid_out(text))


def test_no_line_starts_with_a_chinese_comma():
    assert {runs[0].text[0] for _, runs in laid_out("好，" * 300)} == {"好"}


def test_a_long_table_repeats_its_header():
    written = pages("| Name | Count |\n|-|-|\n" + "".join(f"| row | {number} |\n" for number in range(150)))
    assert len(written) > 2
    assert all(page.startswith("Name") for page in written)
    assert [int(word) for word in " ".join(written).split() if word.isdigit()] == list(range(150))


@settings(deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from([*"#>*_`|[]()!\\\n\t 好a\u200b\0", "- ", "1. ", "```", "\n|-|-|\n"]), max_size=30))
def test_any_text_makes_a_pdf(pieces):
    assert render("".join(pieces), "title", None)[0].startswith(b"%PDF")
