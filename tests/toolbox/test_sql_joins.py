"""What a query is told when it joins its tables wrongly."""

import sqlite3
from contextlib import closing

import pytest

from footwork import ToolError
from footwork.toolbox import sql_tool

LIBRARY = """
create table readers (id integer primary key, name text, sponsor integer references readers(id));
create table books (id integer primary key, title text);
create table copies (id integer primary key, book integer references BOOKS(id));
create table loans (id integer primary key, copy integer references copies(id), reader integer references readers(id));
create table fines (reader integer references readers(id), amount integer);
create table swaps (given integer references books(id), taken integer references books(id));
insert into readers values (1, 'Ada', 1);
insert into books values (1, 'Dune'), (2, 'Emma');
insert into copies values (1, 2);
insert into loans values (1, 1, 1);
insert into fines values (1, 5);
"""
THE_WAY = "FROM loans JOIN copies ON loans.copy = copies.id JOIN books ON copies.book = books.id"


@pytest.fixture
def sql():
    with closing(sqlite3.connect("library.db")) as connection:
        connection.executescript(LIBRARY)
    return sql_tool("sqlite:///library.db")


def test_a_column_two_tables_away_is_answered_with_the_way_there(sql):
    with pytest.raises(ToolError, match=f"title is in books:\n.*\n.*: {THE_WAY}$"):
        sql("select title from loans")
    assert sql(f"select title {THE_WAY}") == "title\nEmma"


def test_no_way_is_offered_that_would_repeat_rows(sql):
    with pytest.raises(ToolError, match=r"amount is in fines:\n.*\nSelect FROM there\.$"):
        sql("select sum(amount) from loans")


def test_of_two_keys_to_one_table_none_is_picked(sql):
    with pytest.raises(ToolError, match=r"title is in books:\n.*\nSelect FROM there\.$"):
        sql("select title from swaps")
