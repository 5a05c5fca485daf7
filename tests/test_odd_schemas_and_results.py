"""Nothing that a schema allows, or that a tool returns, is lost on the way."""

import enum
import json
from dataclasses import dataclass
from typing import NamedTuple

import pytest
from pydantic import BaseModel, Field

from footwork import Tool
from footwork.core.arguments import coerce, inline_refs
from footwork.core.results import as_text

NUMBER, REF = {"type": "integer"}, {"$ref": "#/$defs/n"}


def test_no_reference_dangles():
    size = enum.Enum("Size", {"SMALL": "small"})

    def order(counts: dict[size, int]): ...

    assert Tool(order).spec.properties["counts"]["propertyNames"]["enum"] == ["small"]
    schema = {"$defs": {"n": NUMBER}, "patternProperties": {"a": REF}, "not": REF, "then": {"contains": REF}}
    assert "$ref" not in json.dumps(inline_refs(schema))


@pytest.mark.parametrize(
    "allows",
    [
        {"patternProperties": {"^b$": NUMBER}, "additionalProperties": False},
        {"anyOf": [{"properties": {"b": NUMBER}}]},
        {"if": {"required": ["a"]}, "then": {"properties": {"b": NUMBER}}},
        {"unevaluatedProperties": NUMBER},
        {"required": ["b"]},
    ],
)
def test_each_way_to_allow_a_key(allows):
    schema, given = {"properties": {"it": {"type": "object", "properties": {"a": NUMBER}} | allows}}, {"a": 1, "b": 2}
    assert coerce(schema, {"it": given}) == ({"it": given}, ())


class Row(NamedTuple):
    name: str


class Account(BaseModel):
    photo: bytes = b"\xff"
    pin: int = Field(1234, exclude=True)


@dataclass
class Node:
    name: str
    parent: object = None


def test_one_odd_part_spoils_no_other():
    node = Node("Mei")
    node.parent = node
    result = {"caf\udce9": 1, "node": node, "rows": [Row("Li")], "account": Account(), "note": b"hi"}
    assert json.loads(as_text(result)) == {
        "caf\ufffd": 1,
        "node": {"name": "Mei", "parent": "(as above)"},
        "rows": [{"name": "Li"}],
        "account": {"photo": "_w=="},
        "note": "hi",
    }
