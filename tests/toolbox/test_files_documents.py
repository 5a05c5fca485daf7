import re
import zipfile
import zlib
from pathlib import Path

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image
from pypdf import PdfReader, PdfWriter
from pypdf.generic import NameObject, StreamObject
from reportlab.pdfgen.canvas import Canvas
from support import act, final, script

from footwork import ToolError
from footwork.toolbox import files, pdf

W = nsdecls("w")


def word_file(*paragraphs, numbering=()):
    document = docx.Document()
    for xml in paragraphs:
        document.element.body.insert(-1, parse_xml(f"<w:p {W}>{xml}</w:p>"))
    document.part.numbering_part.element.extend(map(parse_xml, numbering))
    document.save("a.docx")


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def put_part(name, content, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile("a.docx") as old:
        parts = {one: old.read(one) for one in old.namelist() if one != name}
    with zipfile.ZipFile("a.docx", "w") as new:
        for one, data in parts.items():
            new.writestr(one, data)
        new.writestr(name, content, method)


def lines(name="a.docx"):
    return files(name).split("\n")[1:]


def test_paragraphs_lists_and_tables_keep_their_order():
    document = docx.Document()
    document.add_heading("租赁合同")
    for text, style in (("one", "List Number"), ("two", "List Number"), ("dot", "List Bullet")):
        document.add_paragraph(text, style)
    table = document.add_table(2, 3)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "项目"
    table.cell(0, 2).text, table.cell(1, 2).text = "金额", "3000"
    document.add_paragraph("a\tb\nc")
    document.save("a.docx")
    assert lines() == ["租赁合同", "1. one", "2. two", "- dot", "项目 |  | 金额", " |  | 3000", "a\tb", "c"]


def test_tracked_changes_fields_and_footnotes():
    word_file(
        f"{run('租金')}<w:del><w:r><w:delText>100</w:delText></w:r></w:del><w:ins>{run('200')}</w:ins>",
        f"<w:moveFrom>{run('moved')}</w:moveFrom><w:sdt><w:sdtContent>{run('张三')}</w:sdtContent></w:sdt>"
        '<w:r><w:instrText>PAGE</w:instrText><w:footnoteReference w:id="2"/></w:r>',
    )
    put_part(
        "word/footnotes.xml",
        f'<w:footnotes {W}><w:footnote w:id="2"><w:p>{run("含税")}</w:p></w:footnote></w:footnotes>',
    )
    assert lines() == ["租金200", "张三[footnote 2]", "[footnote 2] 含税"]


def test_clauses_have_their_automatic_numbers():
    levels = "".join(
        f'<w:lvl w:ilvl="{at}"><w:start w:val="1"/><w:numFmt w:val="{form}"/>{legal}<w:lvlText w:val="{text}"/></w:lvl>'
        for at, (form, legal, text) in enumerate(
            [("chineseCounting", "", "第%1条"), ("decimal", "<w:isLgl/>", "%1.%2"), ("lowerRoman", "", "(%3)")]
        )
    )
    again = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="21"/></w:lvlOverride>'
    word_file(
        *(
            f'<w:pPr><w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{name}"/></w:numPr></w:pPr>{run("x")}'
            for name, depth in [(90, 0), (90, 1), (90, 1), (90, 2), (90, 0), (90, 1), (91, 0), (91, 0)]
        ),
        numbering=[
            f'<w:abstractNum {W} w:abstractNumId="90">{levels}</w:abstractNum>',
            f'<w:num {W} w:numId="90"><w:abstractNumId w:val="90"/></w:num>',
            f'<w:num {W} w:numId="91"><w:abstractNumId w:val="90"/>{again}</w:num>',
        ],
    )
    assert " ".join(line[:-2] for line in lines()) == "第一条 1.1 1.2 (i) 第二条 2.1 第二十一条 第二十二条"


@pytest.mark.parametrize(
    ("content", "method", "message"),
    [
        (" " * 21_000_000, zipfile.ZIP_DEFLATED, "unpack to over 20 MB"),
        ("<document/>", zipfile.ZIP_BZIP2, "unpack to over 20 MB"),
        ('<!DOCTYPE d [<!ENTITY a "x">]><document><p><t>&a;</t></p></document>', zipfile.ZIP_STORED, "damaged"),
        ("<document>" + "<a>" * 5000 + "</a>" * 5000 + "</document>", zipfile.ZIP_STORED, "damaged"),
        ("<workbook/>", zipfile.ZIP_STORED, "not a Word document"),
    ],
    ids=["bomb", "bzip2", "entities", "nesting", "spreadsheet"],
)
def test_a_docx_that_is_refused(content, method, message):
    word_file()
    put_part("word/document.xml", content, method)
    with pytest.raises(ToolError, match=message):
        files("a.docx")


def test_a_zip_bomb_that_understates_its_size():
    word_file()
    put_part("word/document.xml", " " * 21_000_000)
    honest = Path("a.docx").read_bytes()
    Path("a.docx").write_bytes(honest.replace((21_000_000).to_bytes(4, "little"), (100).to_bytes(4, "little")))
    with pytest.raises(ToolError, match="damaged"):
        files("a.docx")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [("a.docx", b"\xd0\xcf\x11\xe0", "password"), ("a.docx", b"words", "damaged"), ("a.pdf", b"%PDF-1.4\n", "damaged")],
)
def test_a_file_that_is_not_what_its_name_says(name, content, message):
    Path(name).write_bytes(content)
    with pytest.raises(ToolError, match=message):
        files(name)


def test_a_pdf_has_its_own_pages():
    pdf("第一页\n\n" + "filler\n" * 60 + "\n违约金三万元", "a")
    assert files("a.pdf").startswith("a.pdf, page 1 of 2:\n第一页")
    assert files("a.pdf", page=2).endswith("违约金三万元")
    assert "a.pdf, page 2: " in files(search="违约金")


@pytest.mark.parametrize("algorithm", ["RC4-128", "AES-256"])
def test_an_encrypted_pdf_is_read_only_if_it_opens_with_no_password(algorithm):
    pdf("owls", "a")
    for name, password in (("open.pdf", ""), ("locked.pdf", "secret")):
        writer = PdfWriter(clone_from="a.pdf")
        writer.encrypt(password, "owner", algorithm=algorithm)
        writer.write(name)
    assert lines("open.pdf") == ["owls"]
    with pytest.raises(ToolError, match="needs a password"):
        files("locked.pdf")
    assert "Not searched: locked.pdf needs a password" in files(search="owls")


def test_a_blank_scan_says_that_it_has_no_text():
    Image.new("L", (50, 50)).save("scan.pdf")
    assert files("scan.pdf").endswith("This page has no text.")
    assert "scan.pdf has no text on 1 of its pages" in files(search="owls")


def test_a_pdf_bomb():
    pdf("owls", "a")
    writer, bomb = PdfWriter(clone_from="a.pdf"), StreamObject()
    bomb.set_data(zlib.compress(b"q Q " * 3_000_000))
    bomb[NameObject("/Filter")] = NameObject("/FlateDecode")
    writer.pages[0].replace_contents(bomb)
    writer.write("bomb.pdf")
    with pytest.raises(ToolError, match="too much data"):
        files("bomb.pdf")


def test_a_contract_becomes_a_pdf_from_the_command_line(footwork, tmp_path):
    word_file(run("月租金三千元"))
    Path("a.docx").rename(tmp_path / "合同.docx")
    model = script(tmp_path, act("files", path="合同.docx"), act("pdf", text="摘要"), final())
    done = footwork("run", "总结 合同.docx，存成PDF", "-m", model, "-t", "files", "-t", "pdf", "--json")
    assert done.returncode == 0, done.stderr
    assert "合同.docx, page 1 of 1:" in done.stderr + done.stdout and "月租金三千元" in done.stderr
    assert PdfReader(tmp_path / "agent_response.pdf").pages[0].extract_text().strip() == "摘要"


def test_a_text_box_is_read_once():
    box = f"<w:txbxContent><w:p>{run('盖章')}</w:p></w:txbxContent>"
    both = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    word_file(f'{run("甲方")}<w:r><mc:AlternateContent xmlns:mc="urn:mc">{both}</mc:AlternateContent></w:r>')
    assert lines() == ["甲方", "盖章"]


def formatted(text, properties):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def formula(xml):
    runs = re.sub(r"{(.*?)}", r"<m:r><m:t>\1</m:t></m:r>", xml)
    return f"<m:oMath {nsdecls('m')}>{runs}</m:oMath>"


RAISED = '<w:vertAlign w:val="superscript"/>'


@pytest.mark.parametrize(
    ("xml", "text"),
    [
        (run("10") + formatted("6", RAISED), "10^6"),
        (run("10") + formatted("-", RAISED) + formatted("12", RAISED) + run("5"), "10^(-12)5"),
        (run("5") + formatted("th", RAISED), "5th"),
        (run("101") + formatted("2", '<w:vertAlign w:val="subscript"/>'), "101_2"),
        (formatted("30", "<w:strike/>") + run("45 days"), "[struck out: 30]45 days"),
        (formatted("30", '<w:strike w:val="0"/>') + formatted("draft", "<w:vanish/>"), "30"),
        (run("2") + formula("<m:f><m:num>{1}</m:num><m:den>{2}</m:den></m:f>"), "2(1/2)"),
        (formula("<m:sSup><m:e>{x}</m:e><m:sup>{n+1}</m:sup></m:sSup>"), "x^(n+1)"),
        (formula("{3}<m:rad><m:deg/><m:e>{2}</m:e></m:rad><m:d><m:e>{a+b}</m:e></m:d>"), "3√(2)(a+b)"),
        (run("5") + '<w:r><w:sym w:font="Symbol" w:char="F0B1"/></w:r>' + run("2"), "5±2"),
    ],
)
def test_formatting_that_changes_the_meaning_is_written_out(xml, text):
    word_file(xml)
    assert lines() == [text]


def test_a_pdfs_form_and_raised_digits_are_read():
    page = Canvas("a.pdf")
    text = page.beginText(72, 720)
    text.textOut("Up to 10")
    text.setFont("Helvetica", 7)
    text.setRise(4)
    text.textOut("6")
    page.drawText(text)
    page.acroForm.textfield(name="amount", value="1873.40", x=72, y=600)
    page.acroForm.checkbox(name="paid", checked=True, x=72, y=500)
    page.acroForm.checkbox(name="late", x=72, y=400)
    page.showPage()
    page.save()
    assert [line for line in lines("a.pdf") if line] == [
        *("Up to 10^6", "[form] amount: 1873.40"),
        *("[form] paid: Yes", "[form] late: not ticked"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        r"Copy C:\Users\_temp\*.txt to \\server\share\.git",
        "Edit __init__.py and obj.__class__, then f(*args, **kwargs)",
        r"Remove *.log and *.tmp from src/**/*.py by \d+\.\d+",
        "3. Paris\n7. Rome\n12. Oslo",
    ],
)
def test_the_pdf_tool_keeps_the_text_that_it_is_given(text):
    pdf(text, "a")
    assert " ".join(lines("a.pdf")).split() == text.split()


def test_text_that_a_style_strikes_out():
    document = docx.Document()
    document.styles["Quote"].font.strike = True
    document.add_paragraph("Fee is 30", "Quote")
    document.save("a.docx")
    assert lines() == ["[struck out: Fee is 30]"]
