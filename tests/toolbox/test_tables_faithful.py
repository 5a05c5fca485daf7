"""No value is changed and no row is counted or left out without a note, which reaches the model and the user."""

import datetime
from pathlib import Path

import openpyxl
import pytest
from support import act, final, prompt, script

from footwork import Agent, Hooks, ToolError
from footwork.models import Scripted
from footwork.toolbox import files, tables
from footwork.toolbox.tables import grid


def write(text, name="t.csv"):
    Path(name).write_text(text.replace("|", "\n"), encoding="utf-8")


def column(*cells):
    write("name,v|" + "|".join(f'r{at},"{cell}"' for at, cell in enumerate(cells)))


def workbook(**sheets):
    """It is yet to be saved."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def ask(query):
    """The rows, and the codes of the notes."""
    result = tables(query)
    return [line for line in result.split("\n")[1:] if not line.startswith("(")], {note.code for note in result.notes}


@pytest.mark.parametrize(
    "cells",
    [
        ("10.20.30.140", "10.20.30.141"),
        ("192.168.100.101", "192.168.100.102"),
        ("1.2.10", "2.4.11"),
        ("3.9", "3.10"),
        ("25/03/14", "25/03/15"),
        ("138 001 380", "139 001 380"),
        ("+44", "+1"),
        ("12A", "3A"),
        ("3:16", "1:01"),
        ("0.1234567890123456789012", "1"),
        ("2026-03-01 10:00:00.250001", "2026-03-01 10:00:00.750001"),
    ],
    ids=str,
)
def test_a_cell_comes_back_as_it_was_written(cells):
    column(*cells)
    assert ask("select v from t")[0] == list(cells)
    assert ask(f"select name from t where v = '{cells[1]}'")[0] == ["r1"]


@pytest.mark.parametrize(
    ("cells", "largest", "code"),
    [
        (("9 kg", "120 kg"), "120", "unit"),
        (("12.5", "3.20"), "12.50", "read_as"),
        (("9%", "15%"), "0.15", "read_as"),
        (("9000元", "1.2万元"), "12000.0", "read_as"),
        (("9", "N/A", "10"), "10", "counts_as_empty"),
        (("3/5/65", "12/25/29"), "2029-12-25", "read_as"),
        (("9 kg", "120 g"), "9 kg", "mixed_units"),
        (("15%", "0.2"), "15%", "mixed_units"),
        (("9th floor", "12th floor"), "9th floor", "not_a_number"),
        (("2026-02-30", "2026-01-01"), "2026-02-30", "not_a_date"),
        (("25/03/14", "25/03/15"), "25/03/15", "unclear_order"),
    ],
)
def test_a_query_that_ranks_is_told_how_the_column_was_read(cells, largest, code):
    column(*cells)
    for query in ("select max(v) from t", "select v from t order by 1 desc", "select v as w from t order by w desc"):
        rows, codes = ask(query)
        assert rows[0] == largest and code in codes


def test_a_dotted_code_does_not_decide_another_columns_decimal_mark():
    write("ip\tload|192.168.100.101\t1.250|192.168.100.102\t2.500")
    assert ask("select sum(load) from t")[0] == ["3.750"]


def test_products_are_exact_and_a_division_by_zero_is_an_error():
    write("deal,amount,rate|A,250000.125512,7.123456")
    assert ask("select amount * rate from t")[0] == ["1780864.894079209472"]
    with pytest.raises(ToolError, match="Division by zero"):
        tables("select amount / 0 from t")


@pytest.mark.parametrize(
    ("rows", "total", "codes"),
    [
        ("g,n,v|N,a,110|N,b,25|,,135|S,a,90|,,90|,,225", 225, {"left_out_totals"}),
        ("g,n,v|N,,135|N,a,110|N,b,25|S,,104|S,a,90|S,b,14", 239, {"left_out_totals"}),
        ("n,v|全国,6124|a,1100|b,2024|c,3000|d,0", 12248, {"maybe_total"}),
        ("n,w,v|a,113,240|b,57,318|All,170,558", 558, {"left_out_totals"}),
        ("n,v|a,10|b,20|Total,35", 30, {"left_out_totals", "total_differs"}),
        ("n,v|a,10|b,20|c,30", 60, set()),
        ("id,n,v|1,Part,200|2,Part,350|3,Total loss,9000|4,Part,50", 9600, {"maybe_total"}),
        ("day,n,v|2026-01-01,bill,12005|2026-01-02,bill,3002|2026-01-03,paid,15007", 30014, {"maybe_total"}),
        ("单位：万元|n,v|a,1|b,2", 3, {"above_header"}),
        ("n,,v|a,1,2|b,3,4", 6, set()),
        pytest.param("g,n,v|" + "N,a,1|N,b,2|,,3|" * 400, 1200, {"left_out_totals"}, id="many subtotals"),
        pytest.param("g,n,v|" + "N,a,1|N,b,2|N,,7|" * 400, 4000, set(), id="many gaps"),
    ],
)
def test_which_rows_count(rows, total, codes):
    write(rows)
    assert ask("select sum(v) from t") == ([str(total)], codes)


def test_every_cell_is_to_be_had_as_written():
    write('n,v|a,"$1,200.50"||Total,"$1,200.50"')
    assert ask("select * from written.t")[0] == ["a | $1,200.50 | 2", "Total | $1,200.50 | 4"]


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (2134, "00000", "02134"),
        (5551234, "000-0000", "555-1234"),
        (12, '"INV-"0000', "INV-0012"),
        (0.0755, "0.0%", "7.55%"),
        (-3, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\)', "-$3.00"),
        (1234.5, "#,##0.00\\ [$€-407]", "1234.50 €"),
        (1234567, '#,##0,"K"', "1234567"),
        (datetime.timedelta(minutes=-90), "[h]:mm:ss", "-01:30:00"),
    ],
)
def test_a_number_format_is_applied_and_rounds_nothing(value, number_format, shown):
    book = workbook(S=[["n", "v"], ["a", value]])
    book["S"]["B2"].number_format = number_format
    book.save("t.xlsx")
    assert ask("select v from written.t")[0] == [shown] and files("t.xlsx").endswith(f"a | {shown}")


def test_what_a_workbook_says_of_its_rows():
    rows = [["id", "units", "fee", "cost"], [1001, 2, 5, 1], [None, 3, None, 1], [1002, 1, 7, 1], [1003, 9, 9, 1]]
    book = workbook(S=[*rows, ["Everything", "=SUBTOTAL(9,B2:B5)"]], Old=rows)
    sheet, book["Old"].sheet_state = book["S"], "veryHidden"
    sheet.merge_cells("A2:A3")
    sheet.merge_cells("C2:C3")
    sheet.column_dimensions["D"].hidden = sheet.row_dimensions[5].hidden = True
    sheet.row_dimensions.group(4, hidden=True)
    book.save("t.xlsx")
    assert ask("select id, sum(units), sum(fee) from t group by 1 order by 1") == (
        ["1001 | 5 | 5", "1002 | 1 | 7"],
        {"merged", "left_out_totals", "hidden_rows", "folded_rows", "hidden_columns", "hidden_sheets"},
    )
    assert "cost" not in tables("") + files("t.xlsx") and "1003" not in files("t.xlsx")


def test_a_header_of_three_rows():
    write(",Plan,,,,Real,,,|,H1,,H2,,H1,,H2,|shop" + ",n,v" * 4 + "|Leeds,1,2,3,4,5,6,7,8")
    assert ask('select "Real H1 v" from t')[0] == ["6"]


def test_sheets_are_stacked_only_as_far_as_they_agree():
    def costs(*values):
        return [["item", "cost", "tip"], *(["rent", *pair] for pair in values)]

    workbook(Jan=costs([780, None]), Feb=costs([795, 2]), Year=costs([1575, 2])).save("t.xlsx")
    assert ask("select sum(cost), sum(tip) from t") == (["1575 | 2"], {"stacked", "total_sheet"})
    workbook(Boston=costs(["$1"]), Osaka=costs(["¥15"])).save("t.xlsx")
    with pytest.raises(ToolError, match="currencies"):
        tables("select sum(cost) from t")
    workbook(Good=costs([1]), Bad=[*costs([1]), [], ["Next"], *costs([2])]).save("t.xlsx")
    assert ask("select sum(cost) from t_good")[0] == ["1"]
    with pytest.raises(ToolError, match=r"sheet Bad.*second table"):
        tables("select * from t_bad")


def test_a_refusal_names_its_cause(monkeypatch):
    write("<html><table>", "page.xls")
    write(",".join(map(str, range(1001))), "wide.csv")
    write("a,b|" * 10, "long.csv")
    monkeypatch.setattr(grid, "MOST_CELLS", 10)
    book = workbook(S=[[1]])
    book["S"]["XFD1000000"] = 2
    book.save("far.xlsx")
    for name, cause in {"page": "is HTML", "wide": "1,000 columns", "long": "over 10 cells", "far": "stray"}.items():
        with pytest.raises(ToolError, match=cause):
            tables(f"select * from {name}")


def test_duckdbs_own_kinds_of_query():
    write("k\tv|a\t1|b\t2", "t.xls")
    assert ask("pivot t on k using sum(v)")[0] == ["1 | 2"] and len(ask("summarize t")[0]) == 2


SALES = "id,City,Qty|1,Oslo,3|2,Oslo,4|3,Rome,9|Total,,16"
COUNT = "select count(*) from t where City = 'Oslo'"


@pytest.mark.parametrize(
    ("query", "said"),
    [
        (COUNT, ["Counted 2 rows of t where City is Oslo", "SUM(Qty) gives: 7"]),
        ("select City, count(*) from t group by 1 order by 2 desc limit 1", ["for each City", "gives: Rome 9"]),
        ("select sum(Qty) from t where Qty > 3", ["Added up Qty over the rows of t where Qty is over 3"]),
        ("select sum(Qty) / count(*) from t", ["sum(Qty) / count(*)"]),
    ],
)
def test_how_a_figure_was_got(query, said):
    write(SALES)
    assert [part in str(note) for part, note in zip(said, tables(query).method, strict=True)] == [True] * len(said)


def test_the_notes_reach_the_model_and_stand_under_the_answer(footwork, tmp_path):
    write(SALES, tmp_path / "t.csv")
    model = script(tmp_path, act("tables", query=COUNT), final("2"))
    done = footwork("run", "t.csv 里奥斯陆一共卖了多少件？", "-m", model)
    assert done.stdout == "2\n" and "数出 2 行" in done.stderr and "第 5 行 (Total)" in done.stderr
    assert "数出 2 行" in footwork("show", "last").stdout


def test_a_hook_that_changes_a_result_takes_its_notes_away():
    class Redact(Hooks):
        def after_call(self, call, context):
            return "hidden"

    write(SALES)
    replies = [act("tables", query=COUNT), final("2")]
    run = Agent(Scripted(replies), [tables]).run("How many?")
    assert [note.code for note in run.notes] == ["counted", "rows_not_units", "left_out_totals"]
    assert all(str(note) in prompt(run.requests[-1]) for note in run.notes)
    assert not Agent(Scripted(replies), [tables], hooks=[Redact()]).run("How many?").notes


def test_each_brief_says_what_its_source_has_for_the_question():
    write(SALES, "ledger.csv")
    write("boss,pay|Ann,1", "bosses.csv")
    write("Goods may be returned within 45 days.", "policy.md")
    brief = tables.options["brief"]("What went to Oslo?")
    assert "FROM ledger" in brief and brief.endswith("It has ledger.City = 'Oslo'")
    brief = files.options["brief"]("When can goods be returned?")
    assert "policy.md, page 1 (returned, goods" in brief and "ledger" not in brief and "45" not in brief
    assert "It has" not in files.options["brief"]("What may be in Oslo?")


def test_a_column_that_is_not_there_is_named_before_those_that_are():
    write(SALES)
    with pytest.raises(ToolError, match=r"(?s)^There is no column Day.*City"):
        tables("select Day from t")
