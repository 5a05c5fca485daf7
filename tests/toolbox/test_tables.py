"""A spreadsheet as people save it gives the answer of a clean one, or a message that names the doubt."""

import datetime
import json
import re
from pathlib import Path

import openpyxl
import pytest
from support import act, final, script

from footwork import ToolError
from footwork.toolbox import files, tables, tables_tool
from footwork.toolbox.tables import catalog

CLEAN = "region,code,day,amount\nNorth,007,2026-03-05,1200.50\nSouth,012,2026-03-21,300\nNorth,113,2026-04-02,-20\n"
MARCH = "select region, min(code) as c, sum(amount) as s from sales where month(day) = 3 group by 1 order by 1"
ANSWER = "region | c | s\nNorth | 007 | 1200.50\nSouth | 012 | 300.00"


def write(text, name="sales.csv", encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))


def with_cells(days=("2026-03-05", "2026-03-21", "2026-04-02"), amounts=("1200.50", "300", "-20"), separator=","):
    rows = zip(("North", "South", "North"), ("007", "012", "113"), days, amounts, strict=True)
    return "\n".join(separator.join(f'"{cell}"' for cell in row) for row in [CLEAN.split()[0].split(","), *rows])


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", "\t").replace("\n", "\r\n"),
        CLEAN.replace(",", ", ").replace("\n", "\n,,,\n\n"),
        f"Sales 2026\nExported,2026-05-01\n\n{CLEAN}",
        f"{CLEAN}Total,,,1480.50\n\nSource: the ledger\n",
        f"{CLEAN},,,1480.50\n",
        CLEAN.replace("South", "小计,,,1200.50\nregion,code,day,amount\nSouth"),
        "sep=;\n" + CLEAN.replace(",", ";").replace(".50", ",50"),
        with_cells(amounts=("1,200.50", "¥300", "(20)")),
        with_cells(amounts=("1.200,50 €", "300 €", "20-"), separator=";"),
        with_cells(amounts=("１２００．５０元", "0.03万", "N/A")),
        with_cells(days=("5/3/2026", "21/03/26", "2/4/2026")),
        with_cells(days=("3/5/2026 2:30 PM", "3/21/2026", "4/2/2026")),
        with_cells(days=("2026年3月5日", "March 21st, 2026", "02-Apr-26")),
        CLEAN.replace("007", '="007"'),
        f"```csv\n{CLEAN}```",
        CLEAN.replace("North,113", '"Far\nNorth",113').replace("\nS", "\r\nS"),
    ],
)
def test_a_file_as_people_save_it(text):
    write(text)
    assert tables(MARCH).startswith(ANSWER)
    assert tables("select count(*) as n from sales").startswith("n\n3")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_encodings(encoding):
    write("地区,销售额\n华东地区,3\n华北地区,4\n合计,7\n", "销售 表.csv", encoding)
    assert tables("select sum(销售额) as s from '销售 表.csv'") == "s\n7\n(Left out, as totals or notes: row 4 (合计).)"


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        (with_cells(days=("5/3/2026", "2/3/2026", "2/4/2026")), "'5/3/2026' could be 2026-03-05 or 2026-05-03"),
        (with_cells(amounts=("1.200", "300", "20"), separator=";"), "may set off decimals or thousands"),
        (with_cells(amounts=("$5", "€3", "$2")), r"currencies: '\$5', '€3'"),
        (with_cells(amounts=("5", "about 3", "2")), "'about 3' cannot be read"),
        (CLEAN + "East,1,2026-03-01,1,200\n", "more cells"),
        (CLEAN + '"East,1,2026-03-01,1\n', "line 5 has a cell that opens with a quote"),
    ],
)
def test_a_doubt_is_named(text, doubt):
    write(text)
    with pytest.raises(ToolError, match=doubt):
        tables(MARCH)


def test_a_query_that_runs_on_a_doubtful_column_is_told_so():
    write(with_cells(amounts=("5", "about 3", "20")))
    assert "amount is text" in tables("select max(amount) from sales")


def test_a_row_that_only_looks_like_a_total_stays():
    write("company,profit\nShell,2\nTotal,3\nBP,4\n")
    assert tables("select sum(profit) as s from sales").startswith("s\n9\n(Counted, though it may be a total: row 3")


def test_a_part_of_a_name_is_answered_with_the_whole():
    write("owner,amount\nAnn Lee,2\nBo Chen,3\n")
    told = "s\nNULL\n(owner may have no 'Ann'. It has values such as 'Ann Lee'.)"
    assert tables("select sum(amount) as s from sales where owner = 'Ann'") == told


def test_a_true_zero_is_not_put_down_to_spelling():
    write("name,amount\n" + "".join(f"Cust{number},5\n" for number in range(8000)))
    assert tables("select count(*) as n from sales where name = 'Cust7000' and amount < 0") == "n\n0"
    write("region,amount\nNorth,5\nSouth,7\n")
    assert tables("select count(*) as n from sales where region = 'north' and amount > 6") == "n\n0"


def test_a_name_with_the_word_total_and_a_usual_figure_gets_no_note():
    write("cereal,sodium\nBran,260\nTotal Corn Flakes,200\nOats,0\n")
    assert tables("select max(sodium) as m from sales") == "m\n260"


@pytest.mark.parametrize(
    "rows",
    [
        "item,amount/N,10/S,20/Total sales,30",
        "item,amount/N,10/S,20/Total,30/Average,15",
        "item,amount/N,10/S,20/合  计,30",
        "item,amount/N,10/Dim Sum,20",
        "area,item,amount/N,a,6/N,b,4/N,Subtotal,10/S,c,20/S,Subtotal,20/Total,All,30",
        "Report,Sales/Author,Ann//item,amount/N,10/S,20",
        "item,amount/W,-/N,10/S,20",
        "item,amount/N,10/S,20/,30/,15",
        "item,count,amount/N,1,6/N,1,4/,2,15/S,1,5",
        "order,line,amount/A,1,9/,2,4/,3,7/,4,2/,5,3/B,1,3/,2,2",
        "day,amount/Mon,5/,5/,10/,1/,2/Tue,7",
        "item,kind,amount/" + "N,a,0.05/" * 600 + "All,Total ,30",
    ],
    ids=lambda rows: rows[-40:],
)
def test_totals_are_not_counted_twice(rows):
    write(rows.replace("/", "\n"))
    assert float(tables("select sum(amount) from sales").split("\n")[1]) == 30


def test_two_tables_on_a_sheet_are_not_joined():
    write("region,amount\nN,10\nS,20\n\nExpenses\nregion,amount\nN,3")
    with pytest.raises(ToolError, match="second table, from row 5"):
        tables("select sum(amount) from sales")


def test_a_workbooks_own_types_are_kept_and_lost_values_are_named():
    book = openpyxl.Workbook()
    rows = [["", "", 2025, 2026], ["day", "rate", "Q1", "Q1"], [datetime.date(2026, 3, 1), "3,5", 1.234, "=1+1"]]
    for row in [*rows, [None, "1,5", 2.125, 5]]:
        book.active.append(row)
    book.active.merge_cells("A3:A4")
    book.save("sales.xlsx")
    assert tables('select sum("2025 Q1") as s from sales where month(day) = 3') == "s\n3.359"
    with pytest.raises(ToolError, match="'=1\\+1' has no saved value"):
        tables('select sum("2026 Q1") from sales')


@pytest.mark.parametrize(
    ("late_row", "expected"),
    [
        ("b,0012,1", "2001 | 2001 | 0012"),
        ("b,5,0.25", "2001 | 2000.25 | 5"),
        ('b,5,"1,000"', "2001 | 3000 | 5"),
        ("Subtotal,,1000", "2000 | 2000 | 5"),
        (",,", "2000 | 2000 | 5"),
        ("name,code,amount", "2000 | 2000 | 5"),
        ("b,5", "2001 | 2000 | 5"),
    ],
)
def test_a_surprise_far_down_a_clean_file(late_row, expected):
    write("\n".join(["name,code,amount", *["a,5,1"] * 1000, late_row, *["a,5,1"] * 1000]))
    assert tables("select count(*), sum(amount), min(code) from sales").split("\n")[1] == expected


def test_every_sheet_of_a_workbook():
    book = openpyxl.Workbook()
    first, second = book.active, book.create_sheet("Q2 plan")
    book.create_sheet("Empty")
    first.title = "Q1"
    rows = [["Sales"], [], ["region", "code", "day", "amount"], ["North", "007", datetime.date(2026, 3, 5), 0.1 + 0.2]]
    for row in [*rows, [None, "012", "2026/3/6", "1,200"], ["Total", None, None, 1200.3]]:
        first.append(row)
    first.merge_cells("A4:A5")
    second["C3"], second["C4"] = "order", 7
    book.save("Sales.xlsx")
    assert tables("select * from sales_q1").split("\n")[1:3] == [
        "North | 007 | 2026-03-05 | 0.3",
        "North | 012 | 2026-03-06 | 1200.0",
    ]
    assert 'sales_q2_plan("order" BIGINT)' in tables("") and "empty" not in tables("")
    assert "Sheet Q2 plan:\n |  | order\n |  | 7" in files("Sales.xlsx")


def test_sheets_with_the_same_columns_are_also_one_table():
    book = openpyxl.Workbook()
    for month, amount in (("May", 3), ("June", 4.5)):
        sheet = book.create_sheet(month)
        for row in (["region", "amount"], ["North", amount]):
            sheet.append(row)
    book.save("sales.xlsx")
    assert tables("select sum(amount) as s from sales.xlsx").splitlines() == [
        "s",
        "7.5",
        "(This table has the rows of these sheets: May, June.)",
    ]
    assert tables("select amount from sales where sheet = 'June'").splitlines()[1] == "4.5"
    assert tables("select amount from sales_may") == "amount\n3"


def test_the_brief_has_queries_that_work_and_says_where_the_tasks_words_stand():
    write(CLEAN)
    brief = tables.options["brief"]("What did the south sell, in sales.csv?")
    queries = [json.loads(call)["query"] for call in re.findall(r"(?m)^tables (.*)", brief)]
    assert len(queries) == 5 and not any("No rows" in tables(query) for query in queries)
    assert brief.endswith("It has sales.region = 'South'")


def test_an_example_query_has_no_value_that_is_cut():
    write("region,amount\nThe far north beyond the mountains,5\nSouth,3")
    assert "WHERE region = 'South'" in tables.options["brief"]("What is in sales.csv?")


@pytest.mark.parametrize(
    ("condition", "note"),
    [
        ("name = 'Ada Byron'", "such as 'Byron, Ada'.)"),
        ("name = '南山区'", """Try: "home town" = '南山')"""),
        ("name = 'Biron, Ada 南山'", "such as 'Byron, Ada'.)"),
    ],
)
def test_a_value_is_found_in_another_order_or_column(condition, note):
    write('name,home town\n"Byron, Ada",南山\n"Ada, Bo",福田')
    assert tables(f"select * from sales where {condition}").endswith(note)


def test_files_are_joined_and_a_change_is_seen():
    write(CLEAN)
    write("region,boss\nnorth,Ann\n", "bosses.csv")
    query = 'select boss, sum(amount) from sales.csv join "bosses.csv" using (region) group by 1'
    assert tables(query).endswith("Ann | 1180.50")
    write("region,boss\nSouth,Bobby\n", "bosses.csv")
    assert tables(query).endswith("Bobby | 300.00")


def test_a_wrong_name_is_answered_with_the_schema():
    write(CLEAN)
    with pytest.raises(ToolError, match=r"(?s)amont.*sales\(region TEXT /\* 'North', 'South' \*/"):
        tables('select sum("amont") from sales')


def test_a_query_reaches_no_other_file_and_changes_none(folder):
    write(text := "name,n\n" + "a,1\n" * 1000)
    write("hunter2", "../secret.csv")
    write("hunter2", ".env")
    for statement in (
        "select * from '../secret.csv'",
        "select * from sales, read_text('.env')",
        "select * from sales, glob('../*')",
        f"copy (select * from sales limit 1) to '{folder / 'sales.csv'}'",
        "select 1 from sales; set enable_external_access = true",
        "attach 'other.db'",
    ):
        with pytest.raises(ToolError):
            tables(statement)
    assert Path("sales.csv").read_text() == text and len(list(folder.iterdir())) == 2


def test_the_limits(monkeypatch):
    write(CLEAN)
    assert "Only the first 2 rows" in tables_tool(max_rows=2)("select * from sales")
    with pytest.raises(ToolError, match=r"stopped after 0\.2 s"):
        tables_tool(seconds=0.2)("select sum(hash(range)) from range(1000000000000)")
    write("not a workbook", "broken.xlsx")
    with pytest.raises(ToolError, match=r"broken\.xlsx is damaged"):
        tables("select * from broken")
    write(CLEAN, "large.csv")
    monkeypatch.setattr(catalog, "MOST_MEGABYTES", 0)
    with pytest.raises(ToolError, match=r"large\.csv is over 0 MB"):
        tables("select * from large")


def test_naming_a_spreadsheet_turns_the_tool_on_and_shows_its_columns(footwork, tmp_path):
    (tmp_path / "sales.csv").write_text(CLEAN)
    (tmp_path / "private.csv").write_text("name,salary\nAnn,1\n")
    model = script(tmp_path, act("tables", query=MARCH), final())
    run = json.loads(footwork("run", "Which region sold most in sales.csv?", "-m", model, "--json").stdout)
    assert run["calls"][0]["result"].startswith(f"{ANSWER}\n(Took the lowest code among")
    assert [note["code"] for note in run["notes"]] == ["took_lowest", "added_up"]
    prompts = footwork("show", "last", "--prompts").stdout
    assert "amount DECIMAL" in prompts and "salary" not in prompts
    assert footwork("replay", "last").returncode == 0
