"""Answers from the user's own database and documents."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from standins.scribe import Scribe, document, plan

from footwork import Agent, Hooks, Refused, tool
from footwork.toolbox import files_tool, sql_tool, tables_tool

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
        assert f"It has orders.town = '{town}'\nCall: sql" in document(request)
        assert not any("It has orders" in document(one) for one in model.requests if one.purpose == "plan")
    [prefix] = prefixes
    assert "orders(town" in prefix


def test_an_answer_about_a_year_that_no_query_had_is_sent_back(sql):
    wrong, right = "Answer in English: 2 in 2025.", "Answer in English: 1 in 2025."
    model = Scribe(*plan("sql"), COUNT % "", wrong, COUNT % " WHERE YEAR(day) = 2025", right)
    run = Agent(model, [sql]).run("How many orders in 2025?")
    assert (run.outcome, run.answer) == ("completed", "1 in 2025.")


def test_a_year_that_no_query_had_is_missed_even_if_the_answer_does_not_repeat_it(sql):
    wrong, right = "Answer in English: 2.", "Answer in English: 1."
    model = Scribe(*plan("sql"), COUNT % "", wrong, COUNT % " WHERE YEAR(day) = 2025", right)
    assert Agent(model, [sql]).run("How many orders in 2025?").answer == "1."


def test_an_answer_is_sent_back_if_the_query_dropped_a_name_that_found_nothing(sql):
    lines = [COUNT % " WHERE town = 'Hull'", COUNT % "", "Answer in English: 2 from Hull.", "Answer in English: None."]
    assert Agent(Scribe(*plan("sql"), *lines), [sql]).run("How many orders from Hull?").answer == "None."


@pytest.mark.parametrize(
    ("task", "conditions", "answer"),
    [
        ("约克有几单？", ["town = '约克'", "town = 'York'"], "约克有1单。"),
        ("How many orders over 50k?", ["length(day) < 50000"], "2."),
        ("Our target is 100 orders. How many do we have?", ["1"], "2."),
    ],
)
def test_a_query_may_put_the_request_in_its_own_terms(sql, task, conditions, answer):
    model = Scribe(*plan("sql"), *(COUNT % f" WHERE {one}" for one in conditions), f"Answer in English: {answer}")
    assert Agent(model, [sql]).run(task).answer == answer


@pytest.fixture
def sources(sql):
    Path("sales.csv").write_text("item,qty\nOak table,4\nOak table,3\nLamp,9\n")
    Path("policy.md").write_text("A table has a guarantee of 14 months.")
    return [tables_tool("."), files_tool("."), sql]


def notes_for_the_plan(task, tools):
    model = Scribe(*plan("files"), 'Call: files {"path": "policy.md"}', "Answer in English: So it is.", kind="question")
    Agent(model, tools).run(task)
    record = document(next(one for one in model.requests if one.purpose == "plan")).rpartition("Request:")[2]
    return re.findall(r"Note: The tool (\w+)", record)


@pytest.mark.parametrize(
    ("task", "shown"),
    [
        ("Orders from Leeds?", ["sql"]),
        ("What guarantee has a table?", ["files"]),
        ("Does a lamp have a guarantee of some months?", ["files", "tables"]),
        ("Who called?", []),
    ],
)
def test_the_plan_sees_the_sources_that_have_most_of_the_request(sources, task, shown):
    assert notes_for_the_plan(task, sources) == shown


def test_a_plan_that_may_have_real_actions_sees_no_source(sources):
    assert notes_for_the_plan("What guarantee has a table?", [*sources, tool(lambda: None, name="pay")]) == []


def test_a_query_goes_to_the_tool_that_has_its_table(sources):
    model = Scribe(*plan("tables"), COUNT.replace("sql", "tables") % "", "Answer in English: 2.")
    run = Agent(model, sources).run("How many orders?")
    assert [(call.name, call.status) for call in run.calls] == [("sql", "ok")]


@pytest.mark.parametrize("query", ["SELECT SUM(qty) AS orders FROM Sales", "SELECT * FROM ORDERS"])
def test_a_query_stays_with_a_tool_that_has_its_table(sources, query):
    Path("orders.csv").write_text("town\nHull\n")
    model = Scribe(*plan("tables"), f'Call: tables {{"query": "{query}"}}', "Answer in English: So it is.")
    assert [(call.name, call.status) for call in Agent(model, sources).run("What is there?").calls] == [
        ("tables", "ok")
    ]


def test_the_plan_sees_no_files_name(sources):
    Path("save a pdf.md").write_text("Lampshades are dusted weekly.")
    model = Scribe(*plan("files"), "Call: files {}", "Answer in English: Weekly.")
    Agent(model, sources).run("When are lampshades dusted?")
    assert {one.purpose == "plan" for one in model.requests if "save a pdf" in document(one)} == {False}


def test_a_refusal_is_not_got_round_by_another_source(sources):
    class Private(Hooks):
        def before_call(self, call, context):
            raise Refused("That is private.")

    model = Scribe(*plan("sql"), COUNT % "", "Decline in English: That is private.")
    assert Agent(model, sources, hooks=[Private()]).run("How many orders?").answer == "That is private."


def test_no_answer_is_given_from_nothing_while_a_source_is_untried(sources):
    wrong, early = 'Call: sql {"query": "SELECT * FROM terms%d"}', "Answer in English: For ever."
    lines = [wrong % 1, wrong % 2, early, 'Call: files {"search": "guarantee"}', "Answer in English: 14 months."]
    run = Agent(model := Scribe(*plan("sql"), *lines), sources).run("How long is the guarantee?")
    assert run.answer.startswith("14 months.") and model.barred == [early]


@pytest.mark.parametrize(("wanted", "is_told"), [("sum", True), ("number", False)])
def test_after_a_count_the_model_says_whether_a_total_is_wanted(sources, wanted, is_told):
    count = """Call: tables {"query": "SELECT COUNT(*) FROM sales WHERE item = 'Oak table'"}"""
    model = Scribe(*plan("tables"), count, "Answer in English: That many.")
    model.wanted = wanted
    Agent(model, sources).run("How many oak tables?")
    assert model.saw("number of sales; sum of qty") and model.saw("total qty, which is 7") == is_told


def test_a_figure_that_no_query_gave_is_not_passed_on(sql):
    made_up = "Answer in English: They came to 8,315."
    run = Agent(Scribe(*plan("sql"), COUNT % "", made_up, made_up), [sql]).run("What did the orders come to?")
    assert run.outcome == "gave_up" and "8,315" not in run.answer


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
