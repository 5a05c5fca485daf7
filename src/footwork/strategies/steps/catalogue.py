"""What each tool is for, and which ones a part of a task may use."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from footwork.core.arguments import alternatives
from footwork.core.tools import ToolSpec
from footwork.strategies.steps import words
from footwork.strategies.steps.parts import Mood

_ARITHMETIC = re.compile(r"(?i)calcul|arithmetic|\bmath|\b(?:add|sum|multipl|divi|subtract)\w*|计算|算术")


@dataclass(frozen=True)
class Entry:
    spec: ToolSpec
    acts: bool
    """It changes something, so it is used only on an order."""
    computes: bool
    title: set[str]
    """The stems of its name."""
    vocabulary: set[str]
    """The stems of all that describes it."""

    @property
    def gist(self) -> str:
        return f"{_spaced(self.spec.name)}: {summary(self.spec)}"


def summary(spec: ToolSpec) -> str:
    """The first sentence of a tool's description."""
    return re.split(r"(?<=[a-z)]{2}\.) (?=[A-Z])|(?<=。)|\n\n", spec.description.strip())[0].replace("\n", " ")[:200]


class Catalogue:
    def __init__(self, tools: Sequence[ToolSpec]) -> None:
        self.entries = [_entry(spec) for spec in tools]
        self.by_name = {entry.spec.name: entry for entry in self.entries}
        self._spread = Counter(stem for entry in self.entries for stem in entry.vocabulary)

    @property
    def verbs(self) -> dict[str, Mood]:
        """The words that the descriptions begin with, which by convention are verbs."""
        openers = ((entry, entry.spec.description.split(" ")[0].lower()) for entry in self.entries)
        return {verb: "act" if entry.acts else "read" for entry, verb in openers if words.stems(verb)}

    def overlap(self, entry: Entry, text: str) -> float:
        """From 0 to 1: how well `text`'s words point to this tool and no other."""
        shared = words.stems(text) & entry.vocabulary
        return 1 - math.exp(-sum((1 if stem in entry.title else 0.5) / self._spread[stem] for stem in shared))

    def labels(self) -> set[str]:
        """Nouns that make the number after them an identifier: "order", where some tool takes an `order_id`."""
        found = (label(name) for entry in self.entries for name in entry.spec.properties)
        return set(filter(None, found))


def label(parameter: str) -> str | None:
    found = re.fullmatch(r"([a-z]+) (?:id|no|number|code)", _spaced(parameter).lower())
    return found[1] if found else None


def _entry(spec: ToolSpec) -> Entry:
    name, about = _spaced(spec.name), summary(spec)
    forms = [form for schema in spec.properties.values() for form in alternatives(schema)]
    texts = [
        name for name, schema in spec.properties.items() if schema.get("type") == "string" and "enum" not in schema
    ]
    computes = bool(_ARITHMETIC.search(f"{name} {about}")) and all(map(is_expression, texts))
    computes = computes and (
        spec.read_only or bool(re.search(r"(?i)calcul|arithmetic|numbers|integers|计算", name + about))
    )
    # An undecorated function counts as having effects, but one that says it looks things up may answer a question.
    reads = any(words.READS.match(text) or re.match(r"(?i)returns?\b|获取|返回", text) for text in (name, about))
    changes = any(words.ACTS.match(text) and not words.READS.match(text) for text in (name, about))
    acts = not spec.read_only and not computes and (changes or spec.approval or not reads)
    options = " ".join(str(option) for form in forms for option in form.get("enum", []))
    notes = " ".join(f"{_spaced(name)} {schema.get('description', '')}" for name, schema in spec.properties.items())
    return Entry(spec, acts, computes, words.stems(name), words.stems(f"{name} {about} {options} {notes}"))


def is_expression(parameter: str) -> bool:
    return bool(re.search("expr|formula|^op", parameter))


def _spaced(name: str) -> str:
    return re.sub(r"[_.-]+|(?<=[a-z])(?=[A-Z])", " ", name)
