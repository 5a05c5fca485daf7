import json
import re
import sqlite3
import sys
from contextlib import closing

import postgres
import pytest
from support import final, prompt

from footwork import Agent, ToolError
from footwork.core.errors import SetupError
from footwork.models import Scripted
from footwork.toolbox import database, sql, sql_tool

postgres_url = postgres.postgres_url

SHOP = """
create table "客户" (id integer primary key, "Full Name" text);
create table orders (id integer primary key, customer integer references "客户"(id), note text);
create view notes as select note from orders;
insert into "客户" values (1, '张三');
insert into orders values (1, 1, '50% off: a|b'), (2, 1, null), (3, 1, 'two\nlines');
"""
ENDLESS = "with recursive n(i) as (select 1 union all select i + 1 from n) "


def run(url, script):
    if not url.startswith("sqlite"):
        return postgres.execute(url, script)
    with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as connection:
        return connection.executescript(script)


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request):
    url = "sqlite:///商店 #1.db" if request.param == "sqlite" else request.getfixturevalue("postgres_url")
    run(url, SHOP)
    return url


@pytest.mark.parametrize(
    ("task", "has"),
    [
        ("张三买了什么？", """"客户"."Full Name" = '张三'"""),
        ("How many orders?", "orders"),
        ("Who is at Pemberton?", """"客户"."Full Name" = 'Pemberton Dental'"""),
        ("Who is at Quillfeather?", """"客户"."Full Name" LIKE 'Quillfeather and Daughte%'"""),
        ("Who buys most?", None),
        ("Is there an invoice?", None),
        ("Who is in Leeds?", None),
    ],
)
def test_the_brief_says_where_the_tasks_words_stand(url, task, has):
    run(url, "insert into 客户 values (2, 'Pemberton Dental'), (3, 'Quillfeather and Daughters Limited')")
    long = "Northern Building Supplies"
    run(url, f"insert into 客户 values (4, 'Invoice cancelled'), (5, '{long} Leeds'), (6, '{long} York')")
    found = sql_tool(url).options["brief"](task).partition("For this request:\n")[2]
    assert found == (f"It has {has}" if has else "")


def test_the_brief_has_a_query_and_a_join_that_work_and_only_names_a_view(url):
    ask = sql_tool(url)
    brief = ask.options["brief"]("张三 has how many orders?")
    [example] = re.findall(r"(?m)^sql (.*)", brief)
    assert "张三" in ask(json.loads(example)["query"])
    assert ask(f"select count(*) as n {brief.partition('Use: ')[2]}") == "n\n3"
    assert "as the query: notes" in brief and "\nnotes(" not in brief
    assert "\nnotes(" in ask.options["brief"]("What is in the notes?")


def test_a_part_of_a_key_is_no_join(url):
    run(
        url,
        """create table stores (region int, num int, name text, primary key (region, num));
        create table sales (region int, num int, foreign key (region, num) references stores (region, num));
        insert into stores values (1, 1, 'Oslo'), (2, 1, 'Rome'); insert into sales values (2, 1);""",
    )
    assert "JOIN stores" not in sql_tool(url).options["brief"]("Sales in Rome?")


def test_a_name_in_brackets_is_left_as_it_is():
    run("sqlite:///lines.db", 'create table "order lines" (kind text)')
    with pytest.raises(ToolError, match="no such column: foo"):
        sql_tool("sqlite:///lines.db")("select * from [order lines] where foo = 1")


def test_a_column_of_another_table_is_answered_with_that_table(url):
    with pytest.raises(ToolError, match=r"note is in orders:\norders\(id"):
        sql_tool(url)("select c.note from 客户 c")


def test_a_column_of_two_tables_is_answered_with_both_names(url):
    with pytest.raises(ToolError, match=r"Before each id, put orders or \W?客户\W? "):
        sql_tool(url)("select id from orders join 客户 on customer = 客户.id")


def test_a_value_that_is_not_there_is_answered_with_some_that_are(url):
    ask = sql_tool(url)
    told = """\n("Full Name" may have no 'Zhang San'. It has values such as '张三'.)"""
    assert ask("""select count(*) as n from 客户 where "Full Name" = 'Zhang San'""") == f"n\n0{told}"
    assert ask("""select * from 客户 where "Full Name" = '张三' and id = 9""") == "No rows."


def test_a_name_with_a_space_may_lack_its_quotes(url):
    run(url, """create table "Order Lines" (kind text); insert into "Order Lines" values ('Order Lines');""")
    assert sql_tool(url)("select count(*) as n from Order Lines where Order Lines.kind = 'Order Lines'") == "n\n1"


def test_a_type_from_another_database_gives_no_warning(recwarn):
    run("sqlite:///dump.db", "create table t (a smallint(6))")
    assert "t(a SMALLINT)" in sql_tool("sqlite:///dump.db")()
    assert sql_tool("sqlite:///dump.db")("select count(*) from t where t.a = t.rowid") == "count(*)\n0"
    assert not recwarn


def test_sqlite_knows_the_parts_of_a_date():
    run("sqlite:///empty.db", "create table t (a)")
    ask = sql_tool("sqlite:///empty.db")
    assert ask("select year('2024-03-09 10:00'), month('2024/3/9'), day(null)").endswith("2024 | 3 | NULL")
    with pytest.raises(ToolError, match="need dates like"):
        ask("select year('9.3.24')")


def test_the_schema(url):
    lines = sql_tool(url)().split("\n")
    assert lines[1:] == [
        "notes(note TEXT)",
        'orders(id INTEGER PRIMARY KEY, customer INTEGER REFERENCES "客户"(id), note TEXT)',
        '"客户"(id INTEGER PRIMARY KEY, "Full Name" TEXT)',
    ]
    assert sql_tool(url)("SHOW TABLES;").split("\n") == lines
    assert sql_tool(url)("客户") == sql_tool(url)("describe 客户") == lines[3]


def test_of_a_large_schema_some_tables_are_only_named(url):
    run(url, "".join(f"create table t{n} ({', '.join(f'column_{c} text' for c in range(30))});" for n in range(12)))
    overview = sql_tool(url)()
    assert "t9" in overview and "t9(" not in overview
    assert "column_29" in sql_tool(url)("T11")


def test_rows(url):
    ask = sql_tool(url)
    assert ask("select id, note from orders order by id;") == "id | note\n1 | 50% off: a\\|b\n2 | NULL\n3 | two\\nlines"
    assert ask("```sql\nselect id from orders where note like '50% off: %' -- :one\n```") == "id\n1"
    assert ask('select "Full Name" from 客户') == "Full Name\n张三"
    assert ask("select 'drop table; delete' as words") == "words\ndrop table; delete"
    assert ask("select * from orders where id = 9") == "No rows."
    assert ask(f"select '{'x' * 2500}' as long").endswith("x[… 500 more characters]")


def test_the_row_limit_stops_an_endless_query(url):
    ask = sql_tool(url, max_rows=3)
    assert ask(ENDLESS + "select i from n").startswith("i\n1\n2\n3\n(Only the first 3 rows")
    assert "Only" not in ask("select id from orders")


def test_the_time_limit(url):
    with pytest.raises(ToolError, match=r"stopped after 0\.5 s"):
        sql_tool(url, seconds=0.5)(ENDLESS + "select count(*) from n")


@pytest.mark.parametrize("query", ["select price from orders", "select * from sales"])
def test_a_wrong_name_is_answered_with_the_schema(url, query):
    with pytest.raises(ToolError, match=r"(?s)(price|sales).*orders\(id INTEGER"):
        sql_tool(url)(query)


def test_nothing_can_be_changed(url, folder):
    ask = sql_tool(url)
    before = ask(), ask("select * from orders"), list(folder.iterdir())
    for statement in (
        "delete from orders",
        "update orders set note = 'x' returning id",
        "drop view notes",
        "create temp table scratch (a text)",
        "select * into copied from orders",
        "with gone as (delete from orders returning id) select * from gone",
        "select 1; commit; delete from orders; commit",
        "set transaction read write",
        "pragma query_only = off",
        "attach 'other.db' as other",
        "vacuum into 'copy.db'",
        "select 1\0; delete from orders",
    ):
        with pytest.raises(ToolError):
            ask(statement)
    assert (ask(), ask("select * from orders"), list(folder.iterdir())) == before


def test_postgresql_refuses_a_write_inside_a_select(postgres_url):
    run(
        postgres_url,
        SHOP + "create sequence s; create function wipe() returns void language sql as 'delete from orders'",
    )
    for call in (
        "wipe()",
        "nextval('s')",
        "set_config('transaction_read_only', 'off', false), wipe()",
        "PG_READ_FILE('PG_VERSION')",
        "('PG_VERSION'::text).pg_read_file",
        "query_to_xml('select pg_read' || '_file(''PG_VERSION'')', true, true, '')",
        "pg_terminate_backend(pg_backend_pid())",
    ):
        with pytest.raises(ToolError, match="read-only"):
            sql_tool(postgres_url)(f"select {call}")
    assert "system" in sql_tool(postgres_url)("select 'system', random(), pg_database_size(current_database())")
    with pytest.raises(ToolError, match="stopped after"):
        sql_tool(postgres_url, seconds=0.5)("select pg_sleep(30)")


def test_postgresql_schemas_and_types(postgres_url):
    run(
        postgres_url,
        """create schema hr; create type mood as enum ('ok', 'sad');
        create table hr.pay (sum numeric(8, 2), day date, extra jsonb, photo bytea, mood mood);
        comment on column hr.pay.sum is 'yuan';
        insert into hr.pay values (1.5, '2024-02-01', '{"a": "好"}', 'abc', 'ok')""",
    )
    ask = sql_tool(postgres_url)
    assert "hr.pay(sum NUMERIC(8, 2) /* yuan */, day DATE, extra JSONB, photo BYTEA, mood ENUM('ok', 'sad'))" in ask()
    assert ask("select * from hr.pay").endswith('1.50 | 2024-02-01 | {"a": "好"} | [3 bytes] | ok')


def test_sqlite_oddities(folder):
    run(
        "sqlite:///odd.db",
        """pragma journal_mode = wal; create table loose (a); create view broken as select * from gone;
        create virtual table words using fts5(body); insert into words values ('barn owl')""",
    )
    ask = sql_tool("sqlite:///odd.db")
    assert "broken cannot be read: no such table" in ask() and "loose(a)" in ask()
    assert ask("select body from words where words match 'owl'") == "body\nbarn owl"
    assert "words_data" not in ask() and [file.name for file in folder.iterdir()] == ["odd.db"]


def test_a_count_of_rows_comes_with_the_sum_of_their_quantity(url):
    run(url, "create table lines (item integer references orders(id), units integer); insert into lines values (1, 5)")
    counted, summed = sql_tool(url)("select count(*) from lines join orders on item = id where id = 1").method
    assert (counted.code, counted.values["count"]) == ("counted", 1)
    assert summed.values == {"table": "lines", "column": "units", "found": "5"}


def test_a_group_whose_quantities_are_all_one_has_its_sum(url):
    run(url, "create table sold (item text, qty integer); insert into sold values ('a', 2)" + ", ('b', 1)" * 3)
    result = sql_tool(url)("select item, count(*) from sold group by 1 order by 2 desc limit 1")
    assert result.method[-1].values["found"] == "b 3"


def test_a_column_of_yes_and_no_is_no_quantity(url):
    run(url, "create table bills (paid integer); insert into bills values (1), (0), (1)")
    assert [note.code for note in sql_tool(url)("select count(*) from bills").method] == ["counted"]


def test_which_database_is_read(monkeypatch):
    database("saved")
    assert sql("select text from responses") == "text\nsaved"
    run("sqlite:///shop.db", SHOP)
    monkeypatch.setenv("FOOTWORK_SQL_URL", "sqlite:///shop.db")
    assert "orders(" in sql()


def test_mistakes_in_the_set_up(folder, monkeypatch):
    with pytest.raises(ToolError, match=r"no database at .*FOOTWORK_SQL_URL"):
        sql()
    assert not list(folder.iterdir())
    (folder / "responses.db").write_text("These are only words, and enough of them to fill a header. " * 9)
    with pytest.raises(ToolError, match="not a database"):
        sql()
    with pytest.raises(ToolError, match="cannot keep oracle read-only"):
        sql_tool("oracle://me@db.invalid/a")()
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(ToolError, match=r"footwork\[postgres\]"):
        sql_tool("postgresql://me@db.invalid/a")()
    for limit in ("max_rows", "seconds"):
        with pytest.raises(SetupError, match=limit):
            sql_tool(**{limit: 0})


def test_a_query_with_no_spaces_is_not_taken_for_a_tables_name(tmp_path):
    (tmp_path / "empty.db").touch()
    assert sql_tool(f"sqlite:///{tmp_path / 'empty.db'}")("SELECT(6*7)").endswith("\n42")


def told_before_the_task(url, task):
    return prompt(Agent(Scripted([final()]), [sql_tool(url)]).run(task).requests[0])


def test_the_model_is_told_the_tables_keys_and_some_values(url):
    run(url, "create table shifts (nurse text, day text, password text, primary key (nurse, day))")
    run(url, "insert into shifts values ('Ann', 'Mon', 'hunter2')")
    told = told_before_the_task(url, "Who works when?")
    assert "shifts(nurse /* 'Ann' */, day /* 'Mon' */, password TEXT, PRIMARY KEY (nurse, day))" in told
    assert 'customer REFERENCES "客户"(id)' in told


def test_of_many_tables_the_model_is_told_those_that_the_task_needs(url):
    run(url, "".join(f"create table a{n} ({', '.join(f'column_{c} text' for c in range(30))});" for n in range(40)))
    told = told_before_the_task(url, "Who placed the most orders?")
    assert "orders(id" in told and '"客户"(id INTEGER' in told and "a39(" not in told


def test_a_database_that_is_not_there_stops_no_other_task():
    assert "Tables" not in told_before_the_task("sqlite:///absent.db", "Hello")


@pytest.mark.parametrize("name", ['"Stock Moves"', "`stock moves`", "[Stock Moves]", "describe Stock Moves"])
def test_a_tables_name_may_have_a_space(name):
    run("sqlite:///a.db", 'create table "Stock Moves" (quantity integer)')
    assert sql_tool("sqlite:///a.db")(name) == '"Stock Moves"(quantity INTEGER)'


@pytest.mark.parametrize(
    "query",
    [
        'select "notes" from orders',
        'select sum("amount") from orders',
        'select id from orders where "remark" is not null',
        'select id from orders where id = "custommer"',
        'select count(*) from orders group by "kind"',
        'select * from (select id, "remark" from orders)',
    ],
)
def test_a_misspelt_column_in_double_quotes_gives_no_rows(query):
    run("sqlite:///a.db", SHOP)
    with pytest.raises(ToolError, match=r"(?s)no such column.*orders\(id"):
        sql_tool("sqlite:///a.db")(query)


def test_text_in_double_quotes_still_works():
    run("sqlite:///a.db", SHOP)
    query = """select coalesce("note", "none") "it" from orders where note is null or "note" in ("a", "b")
        or note like "x%" or strftime("%Y", "now") = "1999" order by "it" """
    assert sql_tool("sqlite:///a.db")(query) == "it\nnone"
