"""What each tool is for: whether it looks, computes or acts, and by which words it is known."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from footwork.core.state import Call
from footwork.core.tools import ToolSpec
from footwork.strategies.steps.language import words
from footwork.strategies.steps.language.parts import Mood, Moods
from footwork.strategies.steps.language.stems import spaced, stems
from footwork.strategies.steps.parameters import Parameter, parameters

Kind = Literal["looks", "computes", "acts"]

_ARITHMETIC = stems(
    """calculator calc calculate compute math arithmetic evaluate eval expression numbers integers two do simple basic
    add sum plus subtract minus multiply times divide"""
) | {"计算", "算器"}
_GIVES = re.compile(
    r"(?i)(?:return|translate|summari[sz]e|describe|suggest|generate|perform|measure|validate|verify|extract|parse"
    r"|forecast|simulate|the|an?|current|latest|today's|whether|how|what|\w+ of)\b"
    r"|.*\b(?:price|status|info|weather|rate|count|details|balance|search|lookup|calculator)$|.*(?:查|搜索|获取|返回|计算)"
)
_QUERY = re.compile(r"q|query|term|topic|subject|keywords?|search\w*")
_SEARCHES = re.compile(r"(?i)search|look ?up|find|wiki|encyclop|web|搜|查")
_KNOWS_ANYTHING = re.compile(r"(?i)wiki|encyclop|\bweb\b|internet|knowledge|百科")


@dataclass(frozen=True)
class Entry:
    spec: ToolSpec
    kind: Kind
    """A tool that acts is used only on an order."""
    parameters: list[Parameter]
    title: set[str]
    """The stems of its name."""
    vocabulary: set[str]
    """The stems of all that describes it."""

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def gist(self) -> str:
        return f"{spaced(self.name)}: {summary(self.spec)}"

    @property
    def senses(self) -> set[str]:
        """What its verbs do. A description may give two, as in "Add or remove a member"."""
        clauses = [spaced(self.name), *re.split(r",? or |, ", summary(self.spec))]
        plans = re.search(r"(?i)calendar|event|meeting|appointment", self.gist)
        return set().union(
            *map(words.senses, clauses), {"plan"} if plans else (), {"remind"} if "remind" in self.gist else ()
        )

    @property
    def searches(self) -> bool:
        """Whether it takes a query on any subject, so that its description cannot say what it knows."""
        takes_a_query = any(
            _QUERY.fullmatch(one.name) for one in self.parameters if one.required and one.role == "text"
        )
        return self.kind == "looks" and takes_a_query and bool(_SEARCHES.search(self.gist))

    @property
    def knows_anything(self) -> bool:
        return self.searches and bool(_KNOWS_ANYTHING.search(self.gist))


class Catalogue:
    def __init__(self, tools: Sequence[ToolSpec]) -> None:
        self.entries = [_entry(spec) for spec in tools]
        self._by_name = {entry.name: entry for entry in self.entries}
        self._spread = Counter(stem for entry in self.entries for stem in entry.vocabulary)
        self.vocabulary = set(self._spread)
        self.options = {str(option) for entry in self.entries for one in entry.parameters for option in one.options}
        self.labels = {one.label for entry in self.entries for one in entry.parameters if one.label}
        """Nouns that make the number after them an identifier."""
        self.any_label = "|".join([*sorted(self.labels), "id"])
        verbs: dict[str, Mood] = {}
        for entry in self.entries:
            openers = [entry.spec.description, spaced(entry.name) if entry.kind == "acts" else ""]
            for verb in filter(stems, (opener.split(" ")[0].lower() for opener in openers)):
                verbs[verb] = "act" if entry.kind == "acts" else "read"
        self.moods = Moods(verbs)

    def entry(self, call: Call) -> Entry:
        """Another strategy may have called a tool that does not exist."""
        return self._by_name.get(call.name) or _entry(ToolSpec(call.name, read_only=True))

    def overlap(self, entry: Entry, text: str) -> float:
        """From 0 to 1: how well `text`'s words point to this tool and no other."""
        shared = sorted(stems(text) & entry.vocabulary)
        return 1 - math.exp(-sum((1 if stem in entry.title else 0.5) / self._spread[stem] for stem in shared))


def summary(spec: ToolSpec) -> str:
    """The first sentence of a tool's description."""
    return re.split(r"(?<=[a-z)]{2}\.) (?=[A-Z])|(?<=。)|\n\n", spec.description.strip())[0].replace("\n", " ")[:200]


def _entry(spec: ToolSpec) -> Entry:
    name, about = spaced(spec.name), summary(spec)
    kind = _kind(spec, name, about)
    taken = parameters(spec.parameters, f"{name} {about}", acts=kind == "acts")
    options = " ".join(spaced(str(option)) for one in taken for option in one.options)
    return Entry(
        spec,
        kind,
        taken,
        stems(name),
        stems(f"{name} {about} {options}").union(*(p.stems for one in taken for p in (one, *one.fields))),
    )


def _kind(spec: ToolSpec, name: str, about: str) -> Kind:
    """A function with no mark counts as having effects. But if it says that it only looks, it may serve a question."""
    roles = {one.role for one in parameters(spec.parameters, about)}
    is_arithmetic = stems(name) <= _ARITHMETIC and roles and roles <= {"number", "list", "choice", "expression", "any"}
    if is_arithmetic and (spec.read_only or stems(about) <= _ARITHMETIC or stems(name) != {"ad"}):
        return "computes"
    if spec.read_only:
        return "looks"
    openings = [re.sub(r"(?i)^([a-z]+[^s\W])s\b", r"\1", text) for text in (name, about)]
    changes = any(words.ACTS.match(text) and not words.READS.match(text) for text in openings)
    gives = any(words.READS.match(text) or _GIVES.match(text) for text in openings)
    return "looks" if gives and not changes and not spec.approval else "acts"
