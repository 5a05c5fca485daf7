import sqlite3
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import postgres
import pytest
import sqlalchemy

from footwork import ToolError
from footwork.toolbox import database, database_tool

postgres_url = postgres.postgres_url


def query(statement, file="responses.db"):
    with closing(sqlite3.connect(file)) as connection, connection:
        return connection.execute(statement).fetchall()


def test_saves_the_text_as_it_is():
    text = "你好 “it's”'); DROP TABLE responses; -- :name %s\n"
    assert database(text) == "Saved to responses.db."
    database("lone \ud800")
    assert query("select id, text from responses where created_at is not null") == [(1, text), (2, "lone \ufffd")]


def test_the_working_folder_is_read_at_each_call(folder, monkeypatch):
    database("here")
    (other := folder / "50% #1").mkdir()
    monkeypatch.chdir(other)
    database("there")
    assert query("select text from responses", other / "responses.db") == [("there",)]


def test_first_calls_at_once_all_land():
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(database, map(str, range(16))))
    assert sorted(int(text) for (text,) in query("select text from responses")) == list(range(16))


def test_an_explicit_url_beats_the_variable(monkeypatch):
    monkeypatch.setenv("FOOTWORK_DATABASE_URL", "sqlite:///variable.db")
    database("one")
    assert database_tool("sqlite:///own.db", table="my notes", column="id")("two") == "Saved to table my notes."
    assert query("select text from responses", "variable.db") == [("one",)]
    assert query('select id from "my notes"', "own.db") == [("two",)]


def test_an_existing_table_needs_only_the_column():
    query("create table responses (TEXT text, author text default 'me')")
    database("hello")
    assert query("select * from responses") == [("hello", "me")]


@pytest.mark.parametrize(
    ("columns", "message"), [("body text", "no column 'text', only body"), ("text, author not null", "author")]
)
def test_a_table_that_does_not_fit(columns, message):
    query(f"create table responses ({columns})")
    with pytest.raises(ToolError, match=message):
        database("hello")


def test_empty_text_is_refused(folder):
    with pytest.raises(ToolError, match="empty"):
        database(" ")
    assert not list(folder.iterdir())


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("me:hunter2@db.invalid", "cannot be read"),
        ("mysql://me:x@hunter2@db.invalid/a", "%40"),
        ("nothing://me:hunter2@db.invalid/a", "knows no database"),
        ("mysql+pymysql://me:hunter2@db.invalid/a", r"footwork\[mysql\]"),
        ("postgresql+psycopg2://me:hunter2@db.invalid/a", "pip install psycopg2-binary"),
        ("sqlite+aiosqlite:///a.db", "async driver"),
        ("sqlite://", "in memory"),
        ("sqlite:///no/such/folder.db", "unable to open"),
    ],
)
def test_errors_name_the_fix_and_no_password(url, message, monkeypatch):
    for driver in ("pymysql", "psycopg2"):
        monkeypatch.setitem(sys.modules, driver, None)
    with pytest.raises(ToolError, match=message) as caught:
        database_tool(url)("hello")
    assert "hunter2" not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize("url", ["postgresql://me:hunter2@db.invalid/a", "postgresql://db.invalid/a?password=hunter2"])
def test_a_password_quoted_by_the_driver_is_hidden(url, monkeypatch):
    def refuse(*_, **__):
        raise sqlalchemy.exc.OperationalError(None, None, Exception(f"login failed for {url}"))

    monkeypatch.setattr(sqlalchemy, "create_engine", refuse)
    with pytest.raises(ToolError, match="login failed") as caught:
        database_tool(url)("hello")
    assert "hunter2" not in "".join(traceback.format_exception(caught.value))


def test_postgresql_keeps_the_text_as_it_is(postgres_url):
    text = "你好 “it's”'); DROP TABLE responses; -- :name %s\n"
    assert database_tool(postgres_url.replace("postgresql:", "postgres:"))(text) == "Saved to table responses."
    assert postgres.execute(postgres_url, "select id, text from responses where created_at <= now()") == [(1, text)]


def test_first_calls_at_once_all_land_in_postgresql(postgres_url):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(database_tool(postgres_url, table="我的 Notes"), map(str, range(16))))
    assert postgres.execute(postgres_url, 'select count(distinct text) from "我的 Notes"') == [(16,)]


def test_what_postgresql_refuses(postgres_url):
    with pytest.raises(ToolError, match="NUL"):
        database_tool(postgres_url)("a\0b")
    wrong = sqlalchemy.make_url(postgres_url).set(database="missing", password="hunter2")
    with pytest.raises(ToolError, match="Cannot save to") as caught:
        database_tool(wrong.render_as_string(hide_password=False))("hello")
    assert "hunter2" not in "".join(traceback.format_exception(caught.value))
