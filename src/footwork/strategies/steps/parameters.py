"""What each of a tool's parameters is for. Its role decides where its value may come from."""

import re
from dataclasses import dataclass
from typing import Any, Literal

from footwork.core.arguments import Schema, alternatives
from footwork.strategies.steps.language.stems import spaced, stems

Role = Literal[
    "choice", "flag", "number", "identifier", "email", "phone", "path", "moment", "expression", "content", "text",
    "currency", "list", "object", "any",
]  # fmt: skip

RECIPIENT = re.compile(r"^(?:to|b?cc)\b|recipient|attendee|address|e?mail|phone|mobile|contact")
_CONTENT = re.compile(
    r"text|body|message|content|response|note|desc|comment|answer|summary|reason|data|detail|entry|task|todo"
)
_BY_NAME: dict[Role, str] = {
    "path": r"\b(?:file|filename|path)\b",
    "currency": "currency",
    "expression": "expr|formula",
    "moment": r"\b(?:date|day|time|datetime|when|start|end|until|deadline|due|at)\b(?! (?:zone|loc|city|point))",
}
_LISTED = re.compile(r"(?:^|: )((?!The )(?:\w+(?: [A-Z]\w+)?, )+\w+(?: [A-Z]\w+)?,? or \w+(?: [A-Z]\w+)?)(?:\.|$)")
_PERSON = re.compile(
    r"(?i)\b(?:person|people|who|guest|student|pupil|customer|patient|payee|member|user|assignee|contact)"
)
_KINDS: dict[str, Role] = {"boolean": "flag", "integer": "number", "number": "number", "array": "list"}


@dataclass(frozen=True)
class Parameter:
    name: str
    form: Schema
    required: bool
    role: Role
    notes: str
    """Its description, and that of the object it is in."""

    @property
    def label(self) -> str:
        """The noun that its values follow: "order", for an `order_id`."""
        return (self.role == "identifier" and _label(self.name, str(self.form.get("description", "")))) or ""

    @property
    def stems(self) -> set[str]:
        return stems(f"{spaced(self.name)} {self.form.get('description', '')}")

    @property
    def wanted(self) -> str:
        """What it is, as a noun phrase."""
        described = re.split(r"\. |[。,]", str(self.form.get("description", "")))[0].rstrip(".")
        return f"t{described[1:]}" if described.startswith("The ") else f"the {spaced(self.name)}"

    @property
    def is_a_person(self) -> bool:
        return bool(
            RECIPIENT.search(self.name)
            or _PERSON.search(f"{spaced(self.name)} {self.notes}")
            or re.search(r"(?:er|or|ist|ian|ee)'s (?:\w+ )?name", self.notes)
        )

    @property
    def options(self) -> list[Any]:
        """Its `enum`, or the values that its description lists, as in "Small, medium or large"."""
        one = self.item if self.role == "list" else self
        listed = _LISTED.search(one.form.get("description", "")) if one.role == "text" else None
        return list(one.form.get("enum") or (re.split(r",? or |, ", listed[1]) if listed else []))

    @property
    def item(self) -> "Parameter":
        """For a list, what each of its items is."""
        form = {"description": self.notes} | _form(self.form.get("items", {}))
        name = self.name.removesuffix("s")
        return Parameter(name, form, self.required, _role(name, form, self.notes), self.notes)

    @property
    def fields(self) -> list["Parameter"]:
        return parameters(self.form, self.notes)


def parameters(schema: Schema, about: str, *, acts: bool = False) -> list[Parameter]:
    """An object's parameters, the required ones first. `about` describes the object or its tool."""
    required, found = schema.get("required", []), []
    for name, one in schema.get("properties", {}).items():
        form = _form(one)
        notes = f"{form.get('description', '')} {form.get('format', '')} {schema.get('description', '')}".strip()
        found.append(Parameter(name, form, name in required, _role(name, form, about), notes))
    texts = [at for at, one in enumerate(found) if one.role == "text" and one.required]
    if acts and (carriers := [at for at in texts if _CONTENT.search(found[at].name.lower())]):
        one = found[carriers[-1]]
        found[carriers[-1]] = Parameter(one.name, one.form, True, "content", one.notes)
    return sorted(found, key=lambda one: not one.required)


def _form(schema: Schema) -> Schema:
    """The first form that is not null, less a description that is no text."""
    form = next((form for form in alternatives(schema) if form.get("type") != "null"), {})
    return {key: value for key, value in form.items() if key != "description" or isinstance(value, str)}


def _role(name: str, form: Schema, about: str) -> Role:
    kind, words, notes = form.get("type"), spaced(name).lower(), str(form.get("description", "")).lower()
    if "enum" in form:
        return "choice"
    if kind == "object" and form.get("properties"):
        return "object"
    if kind == "string" and (role := _address(words, f"{notes} {form.get('format', '')}", about.lower())):
        return role
    if kind in ("string", "integer") and _label(name, notes) is not None:
        return "identifier"
    if kind != "string":
        return _KINDS.get(str(kind), "any")
    return next((role for role, wording in _BY_NAME.items() if re.search(wording, words)), "text")


def _address(words: str, notes: str, about: str) -> Role | None:
    """A name such as `to` leaves it to the descriptions to say what kind of address it takes."""
    if re.search("name|subject|body|text|id$", words):
        return None
    is_vague = (RECIPIENT.search(words) or words == "number") and not re.search(r"\bnames?\b", notes)
    for said in (words, notes, about) if is_vague else (words,):
        if re.search(r"phone|mobile|\bsms\b|text message", said):
            return "phone"
        if re.search(r"\be?-?mail", said):
            return "email"
    return None


def _label(name: str, notes: str) -> str | None:
    """None if it is no identifier, and "" if it is one that has no noun."""
    if found := re.fullmatch(r"(?:([a-z]+) )?(?:id|ref|reference|sku)|([a-z]+) (?:no|number)", spaced(name).lower()):
        return None if re.search(r"(?i)\b(?:note|text)\b", notes) else found[1] or found[2] or ""
    found = re.match(
        r"the ([a-z]+)(?:'s|')? (?:number|id|identifier|reference)s?\b(?! of|.*\b(?:or|name)\b)", notes.lower()
    )
    return found[1].removesuffix("s") if found else None
