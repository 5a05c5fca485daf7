"""The results file: what it holds, and what it never replaces."""

import csv
import json

import openpyxl
import pytest

from footwork.batch.results import write_csv, write_xlsx


def test_results_keep_the_order_and_the_columns(desk):
    desk.write("1,你好,old", "2,,x", "3,你好,y", header="编号,prompt,Answer")
    done = desk.batch(env={"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"})
    assert (done.returncode, done.stdout) == (0, "results.csv: 2 done, 1 skipped\n")
    assert "the new one is 'answer_2'" in done.stderr
    first, second = sorted(desk.paid())
    assert (desk.folder / "results.csv").read_bytes().decode().split("\r\n") == [
        '\ufeff"编号","prompt","Answer","answer_2","status","run","outcome"',
        f'"1","你好","old","付好了","done","{first}","completed"',
        '"2","","x","","skipped","",""',
        f'"3","你好","y","付好了","done","{second}","completed"',
        "",
    ]


def test_json_lines_keep_each_value(desk):
    rows = [{"prompt": "=a\u2028b", "n": 2**70, "half": "\ud83d"}, {"tags": [None], "prompt": "b"}]
    desk.write(json.dumps(rows[1]), header=json.dumps(rows[0]))
    assert json.loads(desk.batch("-o", "results.jsonl", "-j", 1, "--json").stdout)["statuses"] == {"done": 2}
    written = map(json.loads, (desk.folder / "results.jsonl").read_text(encoding="utf-8").splitlines())
    added = [{"answer": "付好了", "status": "done", "run": run, "outcome": "completed"} for run in desk.paid()]
    assert list(written) == [row | more for row, more in zip(rows, added, strict=True)]


def test_no_cell_becomes_a_formula_or_is_cut(tmp_path):
    formulas = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t1", "＝1"]
    cells = [*formulas, "-3.5", "a=b", "a\n- b (c)", "a;=1\n@SUM(1)", "😀" * 20_000]
    write_csv(tmp_path / "out.csv", ["=head"], [([(0, "")], (cell, "done", "id", "")) for cell in cells])
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        *rows, long = csv.DictReader(file)
    assert "'=head" in long
    assert [row["answer"] for row in rows] == [*(f"'{one}" for one in formulas), *cells[-5:-2], "a;'=1\n'@SUM(1)"]
    assert len(long["answer"].encode("utf-16-le")) // 2 < 32_767 and long["answer"] + long["answer (2)"] == cells[-1]


def test_a_workbook_of_results_keeps_each_text(tmp_path):
    texts = ["=1+1", "007", "3.10", "12345678901234567", "<r><t>a</t></r>", "http://a.example", "好\n的", "x" * 40_000]
    write_xlsx(tmp_path / "out.xlsx", ["n"], [([(0, 2.5)], (text, "done", "id", "")) for text in texts])
    _, *rows = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [row[1].value + (row[5].value or "") for row in rows] == texts
    assert {(row[0].value, row[1].data_type) for row in rows} == {(2.5, "s")}


def test_a_workbook_of_tasks_gives_a_workbook(desk):
    book = openpyxl.Workbook()
    for row in (["编号", "prompt"], ["007", "你好"]):
        book.active.append(row)
    book.save(desk.folder / "tasks.xlsx")
    desk.words[1:4] = ["tasks.xlsx"]
    assert desk.batch().stdout == desk.batch().stdout == "tasks-results.xlsx: 1 done\n"
    [_, row] = openpyxl.load_workbook(desk.folder / "tasks-results.xlsx").active.values
    assert row == ("007", "你好", "付好了", "done", *desk.paid(), "completed")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("tasks.csv", "is the file of tasks"),
        ("mine.csv", "not this batch's"),
        ("a.ods", ".xlsx"),
        ("no/a.csv", "folder"),
    ],
)
def test_a_bad_destination_is_refused_before_any_work(desk, name, cause):
    desk.write("a")
    (desk.folder / "mine.csv").write_text("precious")
    done = desk.batch("-o", name)
    assert (done.returncode, desk.paid()) == (2, []) and cause in done.stderr
    assert [(desk.folder / one).read_text() for one in ("mine.csv", "tasks.csv")] == ["precious", "prompt\na"]


def test_results_that_are_open_or_edited_are_left_alone(desk):
    desk.write("a", "b")
    desk.batch("--limit", 1)
    (note := desk.folder / ".~lock.results.csv#").touch()
    assert "open in a spreadsheet" in desk.batch().stderr
    note.unlink()
    (desk.folder / "results.csv").write_text("my remarks")
    assert "edited since" in desk.batch().stderr
    assert desk.batch("-o", "more.csv").returncode == 0
    assert desk.column("run", "more.csv") == desk.paid()


def test_a_file_that_appears_during_the_batch_is_kept(desk):
    desk.write("a")
    (desk.folder / "tools.py").write_text("def pay():\n    open('results.csv', 'w').write('theirs')")
    assert desk.batch().stdout == "results-2.csv: 1 done\n"
    assert ((desk.folder / "results.csv").read_text(), desk.column("status", "results-2.csv")) == ("theirs", ["done"])


def test_a_set_up_that_cannot_start_leaves_the_old_results(desk):
    desk.write("a")
    desk.batch()
    assert desk.batch("--fresh", "-m", "local:./missing.gguf").returncode == 2
    assert desk.batch("--fresh", "--cluster", "").returncode == 2
    assert desk.column("status") == ["done"]
    assert (desk.batch().returncode, len(desk.paid())) == (0, 1)
