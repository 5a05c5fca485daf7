"""What each of a tool's parameters is for. Its role decides where its value may come from."""

import re
from dataclasses import dataclass
from typing import Literal

from footwork.core.arguments import Schema, alternatives
from footwork.strategies.steps.language.stems import spaced, stems

Role = Literal[
    "choice", "flag", "number", "identifier", "email", "phone", "path", "moment", "expression", "content", "text",
    "currency", "list", "object", "any",
]  # fmt: skip

RECIPIENT = re.compile(r"^to\b|recipient|address|e?mail|phone|mobile|contact")
_CONTENT = re.compile(
    r"text|body|message|content|response|note|desc|comment|answer|summary|reason|data|detail|entry|task|todo"
)
_MOMENT = re.compile(r"\b(?:date|day|time|datetime|when|start|end|until|deadline|due|at)\b(?! (?:zone|loc|city|point))")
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
        return _label(self.name) or ""

    @property
    def stems(self) -> set[str]:
        return stems(f"{spaced(self.name)} {self.form.get('description', '')}")

    @property
    def wanted(self) -> str:
        """What it is, as a noun phrase."""
        described = re.split(r"\. |[。,]", str(self.form.get("description", "")))[0].rstrip(".")
        return f"t{described[1:]}" if described.startswith("The ") else f"the {spaced(self.name)}"

    @property
    def fields(self) -> list["Parameter"]:
        return parameters(self.form, self.notes)


def parameters(schema: Schema, about: str, *, acts: bool = False) -> list[Parameter]:
    """An object's parameters, the required ones first. `about` describes the object or its tool."""
    required, found = schema.get("required", []), []
    for name, one in schema.get("properties", {}).items():
        form = next((form for form in alternatives(one) if form.get("type") != "null"), {})
        notes = f"{form.get('description', '')} {form.get('format', '')} {schema.get('description', '')}".strip()
        found.append(Parameter(name, form, name in required, _role(name, form, notes, about), notes))
    texts = [at for at, one in enumerate(found) if one.role == "text" and one.required]
    if acts and (carriers := [at for at in texts if _CONTENT.search(found[at].name.lower())]):
        one = found[carriers[-1]]
        found[carriers[-1]] = Parameter(one.name, one.form, True, "content", one.notes)
    return sorted(found, key=lambda one: not one.required)


def _role(name: str, form: Schema, notes: str, about: str) -> Role:
    kind, words = form.get("type"), spaced(name).lower()
    if "enum" in form:
        return "choice"
    if kind in ("string", "integer") and _label(name) is not None and not RECIPIENT.search(words):
        return "identifier"
    if kind == "object" and form.get("properties"):
        return "object"
    if kind != "string":
        return _KINDS.get(str(kind), "any")
    addresses = RECIPIENT.search(words) or words == "number"
    if addresses and not re.search(r"(?i)\bname\b|subject|body|text\b", f"{words} {notes}"):
        if re.search(r"(?i)phone|mobile", f"{words} {notes}") or re.search(r"(?i)\bsms\b|text message", about):
            return "phone"
        if re.search(r"(?i)\be?-?mail", f"{words} {notes} {about}"):
            return "email"
    if re.search(r"\b(?:file|filename|path)\b", words):
        return "path"
    if "currency" in words:
        return "currency"
    if re.search("expr|formula", words):
        return "expression"
    return "moment" if _MOMENT.search(words) else "text"


def _label(name: str) -> str | None:
    found = re.fullmatch(r"(?:([a-z]+) )?id|([a-z]+) (?:no|number)", spaced(name).lower())
    return (found[1] or found[2] or "") if found else None
