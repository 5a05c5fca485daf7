import json
import os
import sys
from pathlib import Path

import pytest

from footwork import ToolError
from footwork.core.errors import SetupError
from footwork.toolbox import files, files_tool
from footwork.toolbox.files import answers, index, paths

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs symbolic links and named pipes")


def write(name, text="owls", encoding="utf-8"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text.encode(encoding))


def test_the_listing_has_only_documents():
    assert "no text, Markdown" in files()
    for name in ("b.md", "合同/A.TXT", "a.exe", ".env", ".git/a.txt", "~$open.docx", "node_modules/a.md"):
        write(name)
    assert files() == files(".") == "Files, page 1 of 1:\nb.md\n合同/A.TXT"
    assert files("合同") == "Files, page 1 of 1:\n合同/A.TXT"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("text", ["甲方：张三\n金额", "這份合約由雙方簽訂，並於今日生效。\n完"])
def test_encodings(encoding, text):
    write("a.txt", text.replace("\n", "\r\n"), encoding)
    assert files("a.txt") == f"a.txt, page 1 of 1:\n{text}"


@pytest.mark.parametrize(
    ("text", "encoding"), [("Herr Müller zahlt", "cp1252"), ("這份合約由雙方簽訂，今日生效。", "big5")]
)
def test_other_encodings_are_recognised(text, encoding):
    write("a.txt", text, encoding)
    assert files("a.txt").endswith(f"\n{text}")


def test_an_encoding_can_be_named(monkeypatch):
    write("a.txt", "Счёт оплачен", "koi8-r")
    assert files_tool(encoding="koi8-r")("a.txt").endswith("Счёт оплачен")
    monkeypatch.setenv("FOOTWORK_FILES_ENCODING", "koi8-r")
    assert "a.txt" in files(search="оплачен")
    with pytest.raises(SetupError, match="not an encoding"):
        files_tool(encoding="russian")


@pytest.mark.parametrize("data", [b"a\0\0\0bc", "合同".encode()[:-1]])
def test_what_is_not_whole_text_is_refused(data):
    Path("a.txt").write_bytes(data)
    with pytest.raises(ToolError, match=r"a\.txt .*Save it as UTF-8"):
        files("a.txt")


@pytest.mark.parametrize("text", ["一句话。" * 300, "word " * 500, "line\n" * 500, "x" * 2000, "🦉" * 500])
def test_pages_lose_nothing(text):
    write("a.txt", text)
    read = files_tool(page_tokens=100)
    total = int(read("a.txt").split(":")[0].split()[-1])
    pages = [read("a.txt", page=n).split("\n", 1)[1] for n in range(1, total + 1)]
    bodies = [page.removesuffix(f"\n(Continues on page {n}.)") for n, page in enumerate(pages, 2)]
    assert "".join("".join(bodies).split()) == "".join(text.split())
    assert all(len(body.encode()) <= 300 for body in bodies)
    with pytest.raises(ToolError, match=f"from 1 to {total}"):
        read("a.txt", page=total + 1)


def test_a_name_may_be_loose_if_one_file_fits(folder):
    write("deals/Lease.md")
    for name in ("deals\\Lease.md", "lease.md", "《Lease》", str(folder / "deals" / "Lease.md")):
        assert files(name).lower() == "deals/lease.md, page 1 of 1:\nowls"
    write("old/lease.txt")
    with pytest.raises(ToolError, match="Several files"):
        files("lease")
    with pytest.raises(ToolError, match=r"nearest names are: deals/Lease\.md"):
        files("deal/Leese.md")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no names that are not Unicode")
def test_a_name_in_gbk():
    write(os.fsdecode("合同.txt".encode("gbk")))
    assert files().endswith("\n合同.txt")
    assert files("合同.txt") == "合同.txt, page 1 of 1:\nowls"


@pytest.mark.parametrize(
    "name", ["../secret.txt", "..\\secret.txt", "../absent.txt", "../work2/a.txt", "..", ".notes.txt"]
)
def test_no_path_leads_out(name, tmp_path):
    for secret in ("../secret.txt", "../work2/a.txt", ".notes.txt"):
        write(secret)
    for spelling in (name, f"{tmp_path}/work/{name}"):
        with pytest.raises(ToolError, match="outside the folder, or hidden"):
            files(spelling)


@posix_only
def test_no_link_leads_out(tmp_path):
    write("../away/secret.txt", "hunter2")
    write(".env", "hunter2")
    write("real.txt")
    links = {"a.txt": "../away/secret.txt", "away": "../away", "env.txt": ".env", "loop.txt": "loop.txt", "self": "."}
    for link, target in (links | {"alias.txt": "real.txt"}).items():
        Path(link).symlink_to(target)
    os.mkfifo("pipe.txt")
    for name in ("a.txt", "a", "away", "away/secret.txt", "env.txt", "loop.txt", "pipe.txt"):
        with pytest.raises(ToolError):
            files(name)
    assert files() == "Files, page 1 of 1:\nalias.txt\nreal.txt"
    assert files(search="hunter2") == 'Nothing matches "hunter2".'
    (tmp_path / "door").symlink_to("work")
    assert files_tool(tmp_path / "door")(str(tmp_path / "door" / "alias.txt")).endswith("owls")


def test_search_names_file_and_page():
    write("a.txt", "filler line\n" * 400 + "The Late\nfee is 5%.")
    write("sub/b.md", "违约\n金为合同总额的５％", "gbk")
    write("broken.pdf", "not one")
    assert "a.txt, page 2: " in files(search="late fee") and "The Late fee is 5%." in files(search="FEE late")
    assert "sub/b.md, page 1: 违约金为" in files("sub", search="违约金")
    assert files(search="x.* OR(").startswith('Nothing matches "x.* OR(".\nNot searched: broken.pdf is damaged')


def test_a_needless_search_still_reads_the_file():
    write("合同.md", "本合同一式两份")
    assert files("合同.md", search="合同") == files("合同.md", search="md") == files("合同.md")
    assert files("合同.md", search="总结") == files("合同.md") + '\n(The search for "总结" had 0 hits.)'


def test_limits_are_stated(monkeypatch):
    for number in range(4):
        write(f"{number}.txt")
    with monkeypatch.context() as hurried:
        hurried.setattr(index, "INDEXING_SECONDS", 0)
        assert "4 files have yet to be indexed" in files(search="owls")
    assert files(search="owls").count("page 1: owls") == 4
    monkeypatch.setattr(paths, "MOST_ENTRIES", 3)
    with pytest.raises(ToolError, match="over 3 files"):
        files()
    os.truncate("0.txt", 50_000_001)
    with pytest.raises(ToolError, match="over 50 MB"):
        files("0.txt")


@pytest.mark.parametrize("name", ["a\0.txt", "x" * 300, "x" * 5000, "\ud800", "old.doc"])
def test_what_is_no_document(name):
    write("old.doc")
    with pytest.raises(ToolError):
        files(name)


def test_which_folder_is_read(monkeypatch):
    write("one/a.txt")
    write("two/b.txt")
    monkeypatch.setenv("FOOTWORK_FILES_FOLDER", "one")
    assert files().endswith(":\na.txt") and files_tool("two")().endswith(":\nb.txt")
    with pytest.raises(SetupError, match="no folder"):
        files_tool("three")


@pytest.mark.parametrize("ending", ["\r", "\r\n", "\r\r\n"])
def test_line_endings_keep_blank_lines(ending):
    write("a.txt", f"one{ending * 2}two")
    assert files("a.txt").endswith(":\none\n\ntwo")


@pytest.mark.parametrize(
    ("question", "best"),
    [
        ("How long is the notice period for terminating the lease?", "lease.md"),
        ("押金什么时候退？", "合同.txt"),
        ("猫", "合同.txt"),
        ("cafe", "menu.html"),
        ("北京", "people.json"),
        ("termin", "lease.md"),
    ],
)
def test_the_best_passage_comes_first_though_it_lacks_some_words(question, best):
    for number in range(9):
        write(f"{number}.txt", "How is the garden? It is long, and the time for it is now. 什么时候都可以。")
    write("lease.md", "Either party may terminate with 60 days' notice.")
    write("合同.txt", "退租后七日内退还押金。不得养猫")
    write("menu.html", "<script>lease</script><p>Café <b>Luna</b></p>")
    write("people.json", json.dumps({"city": "北京"}))
    assert files(search=question).split("\n")[1].startswith(f"{best}, page 1: ")


def test_the_index_follows_the_files_and_reads_none_twice(monkeypatch):
    write("a.txt", "owls")
    write("sub/b.txt", "owls")
    write("sub/c.txt", "owls")
    files(search="owls")
    write("a.txt", "bats")
    Path("sub/c.txt").unlink()
    opened, open_document = [], answers.open_document
    monkeypatch.setattr(
        answers, "open_document", lambda file, *rest: opened.append(file.name) or open_document(file, *rest)
    )
    assert files("sub", search="owls bats").split("\n")[1:] == ["sub/b.txt, page 1: owls"]
    assert files(search="bats").split("\n")[1:] == ["a.txt, page 1: bats"]
    assert opened == ["a.txt"]


def test_html_is_read_as_a_reader_sees_it():
    page = "<title>Prices</title><nav>Home</nav><p hidden>old</p><p>10<sup>6</sup> for <del>5</del> 4 &amp; a_b</p>"
    write("a.html", page + "<table><tr><td>tea<td>2<tr><td>jam<td>3</table>")
    assert files("a.html").split("\n")[1:] == [
        *("Prices", "", "10^6 for [struck out: 5] 4 & a_b", ""),
        *("| tea | 2 |", "| --- | --- |", "| jam | 3 |"),
    ]


def test_html_keeps_formulas_struck_text_and_merged_cells():
    page = "<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math> <i style='text-decoration:line-through'>30</i>"
    write("a.html", page + "<table><tr><td rowspan=2>North<td>Tea<tr><td>Milk</table>")
    assert "(1/2) [struck out: 30]" in files("a.html") and "| North | Milk |" in files("a.html")


def test_every_passage_is_found_by_its_files_name():
    Path("Resume Nestor.txt").write_text("Draws well. " * 100 + "\nWorked at Buffalo River.")
    Path("memo.txt").write_text("We worked late.")
    first = files_tool(".")(search="Nestor worked").split("\n")[1]
    assert first.startswith("Resume Nestor.txt") and "Buffalo River" in first


def test_the_best_passage_comes_with_the_next_and_that_one_only_once():
    Path("rules.txt").write_text("Report misconduct. " + "Stay calm. " * 50 + "\nRing 555-0101 to report it.")
    _, best, *others = files_tool(".")(search="report misconduct").split("\n")
    assert "misconduct" in best and "555-0101" in best and not others


def test_a_passage_keeps_each_figure_in_its_column():
    Path("fees.md").write_text("| Fee | Once | Monthly | |\n| --- | --- | --- | --- |\n| Late | | 30 | |")
    assert files_tool(".")(search="late").endswith("| Fee | Once | Monthly | | Late | | 30 |")


def test_the_brief_searches_for_the_whole_request_and_no_attached_text():
    brief = files_tool(".").options["brief"]("Hello,\nwhat is the rent?\n\nPIPED")
    assert brief.endswith('files {"search": "Hello, what is the rent?"}')


def test_html_shows_folded_answers_choices_and_each_value_under_its_heading():
    Path("a.html").write_text(
        """<button aria-controls="a">Returns?</button><div id="a" hidden>45 days</div><p hidden>draft</p>
        <p><input type="checkbox" checked>paid <input type="checkbox">sent
        <select><option>S<option selected>M</select><input type="hidden" value="secret"></p>
        <table><tr><th>A<th>B<th>C<tr><td colspan="2">shut<td rowspan="2">exam<tr><td>art<td>judo</table>"""
    )
    text = files("a.html")
    assert all(part in text for part in ("45 days", "[x] paid [ ] sent", "[M]", "shut | shut | exam", "judo | exam"))
    assert "draft" not in text and "secret" not in text


@pytest.mark.parametrize(
    ("text", "other", "search"),
    [
        ("договор аренды", "счёт за воду", "аренда"),
        ("عقد الإيجار", "فاتورة الماء", "إيجار"),
        ("Hauptbahnhof Straße", "Weg", "strasse"),
        ("ｶﾀｶﾅの本", "ひらがな", "カタカナ"),
        ("मकान का किराया", "कार की रकम", "किराया"),
    ],
)
def test_words_are_found_in_other_scripts(text, other, search):
    Path("a.txt").write_text(text, encoding="utf-8")
    Path("b.txt").write_text(other, encoding="utf-8")
    assert files(search=search).sources == ("a.txt, page 1",)
