"""Thoughts, hints, native calls and values."""

import pytest
from reading.support import TOOLS

from footwork.core.tools import ToolSpec
from footwork.reading import Proposal, read, read_call, read_value


@pytest.mark.parametrize(
    "reply",
    [
        "Thought: Look.\nAction: get_time",
        "Look.\nAction: get_time",
        "Look.<tool_call>get_time</tool_call>",
        'Look.\n```json\n{"name": "get_time"}\n```',
        "<think>Look.</think>get_time()",
        "<think>Hm.</think>Thought: Look.\nAction: None\nAnswer: 4",
        "Thought: Look.",
        "<|channel|>analysis<|message|>Look.<|end|><|start|>assistant<|channel|>final<|message|>4<|return|>",
    ],
)
def test_thought(reply):
    assert read(reply, TOOLS).thought == "Look."


def test_hint_names_the_closest_tool_and_the_rest():
    problem = read("Action: wikipdia\nAction Input: Io", TOOLS).problem
    assert "Did you mean wikipedia?" in problem.hint
    assert all(tool.name in problem.hint for tool in TOOLS)


def test_hint_names_the_parameter_and_the_form():
    problem = read("get_weather('Oslo', 'soon')", TOOLS).problem
    assert (problem.name, problem.arguments) == ("get_weather", {"city": "Oslo", "days": "soon"})
    assert "days must be a whole number" in problem.hint
    assert '{"city": <string>}' in problem.hint


def test_a_name_that_fits_two_tools_runs_neither():
    tools = [ToolSpec("get_a"), ToolSpec("geta")]
    assert read("Action: geta", tools).calls == (Proposal("geta", {}),)
    assert read("Action: Get-A", tools).problem.kind == "unknown-tool"


def test_a_real_tool_outranks_a_reserved_word():
    assert read("Action: finish", [ToolSpec("finish")]).calls == (Proposal("finish", {}),)


def test_without_a_type_only_unquoted_text_becomes_a_number():
    tools = [ToolSpec("add", parameters={"properties": {"a": {}, "b": {}}})]
    assert read('Action: add\nAction Input: a=1, b="2"', tools).calls[0].arguments == {"a": 1, "b": "2"}


@pytest.mark.parametrize(
    "arguments",
    [{"query": "Io"}, '{"query": "Io"}', "{'query': 'Io',}", '"{\\"query\\": \\"Io\\"}"', "Io", '{}{"query": "Io"}'],
)
def test_native_call(arguments):
    assert read_call("functions.Wikipedia", arguments, TOOLS) == Proposal("wikipedia", {"query": "Io"})


@pytest.mark.parametrize("arguments", ["", " ", "null", "{}", "[]", {}])
def test_native_call_without_arguments(arguments):
    assert read_call("get_time", arguments, TOOLS) == Proposal("get_time", {})


def test_native_call_reports_what_it_ignored():
    assert read_call("wikipedia", {"query": "Io", "limit": 3}, TOOLS).ignored == ("limit",)


@pytest.mark.parametrize(
    ("name", "arguments", "kind"),
    [
        ("wikipedia", '{"query": "Io"', "incomplete"),
        ("wikipedia", '{"query": "Io"}{"query": "Europa"}', "unreadable"),
        ("wikipedia", "{}", "bad-arguments"),
        ("translate", "{", "unknown-tool"),
    ],
)
def test_native_problems(name, arguments, kind):
    assert read_call(name, arguments, TOOLS).kind == kind


def test_value():
    assert read_value("```json\n{a: (1, -.5), 'b': None, c: True,}\n```") == {"a": [1, -0.5], "b": None, "c": True}


@pytest.mark.parametrize("text", ["", "hello", "[1", "1 2", "{} and more", "NaN", "1e999", "[" * 40 + "]" * 40])
def test_not_a_value(text):
    with pytest.raises(ValueError):
        read_value(text)


@pytest.mark.parametrize(
    ("first", "required", "arguments"),
    [("string", [], [{"path": "a.txt"}]), ("integer", [], []), ("string", ["path", "search"], [])],
)
def test_a_bare_value_is_for_a_first_parameter_of_text_if_none_is_required(first, required, arguments):
    properties = {"path": {"type": first}, "search": {"type": "string"}}
    files = ToolSpec("files", "Read a file.", {"type": "object", "properties": properties, "required": required})
    assert [call.arguments for call in read("Action: files\nAction Input: a.txt", [files]).calls] == arguments
