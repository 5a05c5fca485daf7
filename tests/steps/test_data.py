"""Answers from the user's own database and documents."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from standins.scribe import Scribe, document, plan

from footwork import Agent
from footwork.toolbox import files_tool, sql_tool

COUNT = 'Call: sql {"query": "SELECT COUNT(*) FROM orders%s"}'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def sql():
    with closing(sqlite3.connect("shop.db")) as connection:
        connection.executescript(
            "create table orders (town text, day text);"
            "insert into orders values ('Leeds', '2024-05-01'), ('York', '2025-01-09');"
        )
    return sql_tool("sqlite:///shop.db")


def test_the_schema_is_cached_and_the_tasks_own_values_are_not(sql):
    prefixes = set()
    for town in ("Leeds", "York"):
        model = Scribe(*plan("sql"), COUNT % "", "Answer in English: 2.")
        Agent(model, [sql]).run(f"Orders from {town}?")
        request = model.requests[-1]
        prefixes.add("".join(message.text for message in request.messages[: request.standing]))
        assert f"mentions: orders.town = '{town}'\nCall: sql" in document(request)
        assert not any("mentions:" in document(one) for one in model.requests if one.purpose == "plan")
    [prefix] = prefixes
    assert "orders(town" in prefix


def test_an_answer_about_a_year_that_no_query_had_is_sent_back(sql):
    wrong, right = "Answer in English: 2 in 2025.", "Answer in English: 1 in 2025."
    model = Scribe(*plan("sql"), COUNT % "", wrong, COUNT % " WHERE YEAR(day) = 2025", right)
    run = Agent(model, [sql]).run("How many orders in 2025?")
    assert (run.outcome, run.answer) == ("completed", "1 in 2025.")


def test_an_answer_with_no_source_says_so(sql):
    model = Scribe(*plan("sql"), COUNT % " WHERE", COUNT % " WHERE WHERE", "Answer in English: Returns are free.")
    run = Agent(model, [sql]).run("What is our policy on returns?")
    assert run.outcome == "gave_up" and "no source" in run.answer


@pytest.mark.parametrize("function", ["SUM", "COUNT"])
def test_a_total_for_a_value_that_is_not_there_is_a_miss(sql, function):
    total = f"""Call: sql {{"query": "SELECT {function}(1) FROM orders WHERE town = '%s'"}}"""
    early = "Answer in English: None."
    model = Scribe(*plan("sql"), total % "约克", early, total % "York", "Answer in English: 1.")
    assert (Agent(model, [sql]).run("约克有几单？").answer, model.barred) == ("1.", [early])


@pytest.mark.parametrize(
    ("call", "said", "answer"),
    [
        ('{"search": "rent"}', "The rent is 900.", "The rent is 900. (flat.md, page 1)"),
        ('{"search": "rent"}', "The rent is 75.", "The rent is 75. (garage.md, page 1)"),
        ('{"path": "garage.md"}', "It is 75.", "It is 75. (garage.md, page 1)"),
        ('{"search": "rent"}', "It is 900, says flat.md.", "It is 900, says flat.md."),
        ('{"search": "rent"}', "The rent is 975.", "The rent is 975."),
        ("{}", "There are two files.", "There are two files."),
    ],
)
def test_an_answer_names_the_file_and_page_that_it_is_most_like(call, said, answer):
    Path("flat.md").write_text("The rent is 900 a month.")
    Path("garage.md").write_text("The rent is 75 a month.")
    model = Scribe(*plan("files"), f"Call: files {call}", f"Answer in English: {said}")
    assert Agent(model, [files_tool(".")]).run("What is the rent?").answer == answer
