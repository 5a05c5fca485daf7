"""Fill in a call's arguments one at a time: from the evidence where it leaves no choice, else by the model."""

import json
import re
from dataclasses import dataclass
from typing import Any

from footwork.core.arguments import BadArguments, Schema, alternatives, coerce
from footwork.core.strategy import Asking
from footwork.core.text import as_json, is_chinese
from footwork.strategies.steps import mentions, words
from footwork.strategies.steps.catalogue import Entry, is_expression
from footwork.strategies.steps.dialogue import Dialogue
from footwork.strategies.steps.evidence import Evidence

_CONTENT = re.compile(r"(?i)text|body|message|content|response|note|desc|comment|answer|summary|reason|data|detail")
_RECIPIENT = re.compile(r"(?i)^to\b|recipient|address|e-?mail|phone|mobile")
_SUM = re.compile(r"[(（]*-?\d[\d.,]*(?:[)）\s]*(?:[-+*/×÷x^]|\*\*)[(（\s]*-?\d[\d.,]*[)）%]*)+")
_FORMATTED = re.compile(r"[\d\s:/.TZ+-]+")
_ABSENT: Any = object()


@dataclass(frozen=True)
class Missing(Exception):
    """Nothing that is known could be this required argument."""

    name: str
    schema: Schema

    @property
    def wanted(self) -> str:
        return str(self.schema.get("description") or f"the {self.name.replace('_', ' ')}").rstrip(".。")


class Filler:
    """Makes one call. With effects, a value that is not in the evidence is never made up."""

    def __init__(self, entry: Entry, evidence: Evidence, *, among: list[str] | None = None) -> None:
        self._entry, self._evidence, self._part = entry, evidence, evidence.part
        self._among = among or []
        """Texts to choose the first required text from, when it must be one that a result revealed."""
        self._used: list[str] = []

    def lacking(self) -> Missing | None:
        """The first required argument for which there is plainly nothing to go on."""
        spec, needed = self._entry.spec, 0
        for name in spec.required:
            form = _form(spec.properties.get(name, {}))
            if form.get("type") in ("number", "integer") and "enum" not in form:
                needed += 1
                if len(self._evidence.numbers(name, form)) < (min(needed, 2) if self._needs_two() else 1):
                    return Missing(name, form)
            elif (pattern := self._address(name, form)) and not self._evidence.addresses(pattern):
                return Missing(name, form)
        if self._entry.computes and not self._evidence.numbers("", {}):
            return Missing("numbers", {})
        return None

    def _needs_two(self) -> bool:
        return self._entry.computes and len(mentions.numbers(self._part.text)) < 2

    def fill(self, dialogue: Dialogue) -> Asking[dict[str, Any]]:
        """The arguments, checked against the schema. Raises `Missing`."""
        spec, self._dialogue = self._entry.spec, dialogue
        if dialogue.abilities.grammar:
            arguments = yield from self._fields(f"Call: {spec.name}(", spec.parameters, "{}=")
        else:
            arguments = yield from self._all_at_once()
        try:
            return coerce(spec.parameters, arguments)[0]
        except BadArguments as error:
            name = re.split(r"\W", str(error))[0]
            raise Missing(name, spec.properties.get(name, {})) from error

    def _all_at_once(self) -> Asking[dict[str, Any]]:
        spec = self._entry.spec
        known = {name: self._settled(name, _form(spec.properties.get(name, {}))) for name in spec.required}
        arguments = {name: value for name, value in known.items() if value is not _ABSENT}
        if spec.properties.keys() - arguments.keys():
            written = yield from self._dialogue.fill_in(f"Give the arguments for {spec.name}.", spec.parameters)
            for name, value in written.items():
                if self._grounded(name, _form(spec.properties.get(name, {})), value, name in spec.required):
                    arguments.setdefault(name, value)
        return arguments

    def _fields(self, lead: str, schema: Schema, key: str) -> Asking[dict[str, Any]]:
        values: dict[str, Any] = {}
        required = schema.get("required", [])
        for name, one in sorted(schema.get("properties", {}).items(), key=lambda item: item[0] not in required):
            form, opening = _form(one), ", " * bool(values) + key.format(name)
            if name not in required:
                wanted = self._is_asked_for(name, form)
                if wanted is None:
                    wanted = (yield from self._dialogue.pick(lead, [opening, ")" if key == "{}=" else "}"])) == opening
                if not wanted:
                    continue
            value = self._settled(name, form) if name in required else _ABSENT
            if value is _ABSENT:
                value = yield from self._value(lead + opening, name, form, name in required)
                if value is _ABSENT or not self._grounded(name, form, value, name in required):
                    if name in required:
                        raise Missing(name, form)
                    continue
            values[name] = value
            self._used.append(str(value))
            lead += opening + as_json(value[:60] if isinstance(value, str) else value)
        return values

    def _settled(self, name: str, form: Schema) -> Any:
        """The value, where the evidence leaves no doubt. It is passed exactly, and the model never types it."""
        core, kind = self._part.core, form.get("type", "string")
        if "enum" in form or kind != "string":
            return _ABSENT
        if pattern := self._address(name, form):
            found = self._evidence.addresses(pattern)
            return found[0] if found and found[0] in self._part.text else found[0] if len(found) == 1 else _ABSENT
        if self._entry.computes and is_expression(name):
            sums = _SUM.findall(core)
            whole = sums and set(mentions.numbers(core)) <= set(mentions.numbers(" ".join(sums)))
            return sums[0].rstrip(".,") if whole and not words.EARLIER.search(core) else _ABSENT
        if name != self._content():
            return _ABSENT
        quoted, dictated = mentions.quotations(core), words.QUOTES_NEXT.search(mentions.masked(core))
        if len(quoted) == 1 and not re.fullmatch(r"\S+\.\w{2,4}", quoted[0]):
            return quoted[0]
        if dictated and (said := core[dictated.end() :].strip(" .。\n")) and not words.EARLIER.fullmatch(said):
            return (
                said
                if not re.search(r"(?i)\b(?:he|she|they|their|his|her|the (?:result|total|answer))\b", said)
                else _ABSENT
            )
        if self._part.mood == "act" and self._refers_back():
            return self._evidence.latest
        return _ABSENT

    def _refers_back(self) -> bool:
        if self._evidence.latest is None:
            return False
        if words.EARLIER.search(self._part.order):
            return True
        # With no object of its own ("save to PDF"), or with one that was just made ("save the poem"), it means the same.
        task = self._evidence.state.turn.task
        own = (
            words.stems(mentions.EMAIL.sub("", words.ACTS.sub("", words.bare(self._part.core))))
            - self._entry.vocabulary
        )
        made = self._evidence.steps and (self._evidence.steps[-1].conclusion or len(own) <= 1)
        return bool(made and len(own) <= 2) or (is_chinese(task) and not re.search("提醒|告诉|通知", self._part.core))

    def _content(self) -> str | None:
        """The parameter that carries what is saved or sent."""
        spec = self._entry.spec
        forms = {name: _form(spec.properties.get(name, {})) for name in spec.required}
        texts = [name for name, form in forms.items() if form.get("type", "string") == "string" and "enum" not in form]
        return next((name for name in reversed(texts) if _CONTENT.search(name)), None) if self._entry.acts else None

    def _address(self, name: str, form: Schema) -> re.Pattern[str] | None:
        """How the value must look, if it says who is written to."""
        about = f"{name} {form.get('description', '')} {form.get('format', '')}"
        if form.get("type", "string") != "string" or "enum" in form or not _RECIPIENT.search(name):
            return None
        if re.search(r"(?i)\bname\b|subject|body|text\b", about.replace("_", " ")):
            return None
        if re.search(r"(?i)phone|mobile", about) or re.search(r"(?i)\bsms\b|text message", self._entry.gist):
            return mentions.PHONE
        return mentions.EMAIL if re.search(r"(?i)\be?-?mail", f"{about} {self._entry.gist}") else None

    def _is_asked_for(self, name: str, form: Schema) -> bool | None:
        """Whether an optional argument is wanted. None leaves it to the model, which is too fond of them."""
        text = self._part.text
        named = bool(words.stems(text) & (words.stems(name) - self._entry.title))
        if "enum" in form:
            return True if _options_in(form, text) else None if is_chinese(text) or named else False
        if form.get("type") in ("number", "integer"):
            spare = [n for n in self._evidence.numbers(name, form, nearby=True) if n not in " ".join(self._used)]
            return bool(spare) and (named or (bool(re.search(r"\d", "".join(spare))) and spare[0] in text) or None)
        if pattern := self._address(name, form):
            return any(found not in self._used for found in self._evidence.addresses(pattern))
        if form.get("type") == "boolean":
            return True if named else None if words.stems(text) & words.stems(form.get("description", "")) else False
        spare = [
            one
            for one in mentions.particulars(text) + re.findall(r"\S+\.[a-z]{2,4}\b", text)
            if one not in " ".join(self._used)
        ]
        return True if named else None if spare or not self._entry.acts else False

    def _value(self, lead: str, name: str, form: Schema, required: bool) -> Asking[Any]:
        kind = form.get("type")
        if options := form.get("enum") or ([True, False] if kind == "boolean" else []):
            mentioned = [option for option in _options_in(form, self._part.core) if str(option) not in self._used]
            alone = sum(_form(one).get("enum") == options for one in self._entry.spec.properties.values()) <= 1
            return (yield from self._one_of(lead, mentioned if mentioned and alone else options))
        if kind in ("number", "integer") and (found := self._evidence.numbers(name, form, nearby=not required)):
            spare = [number for number in found if number not in self._used] or found
            return (yield from self._one_of(lead, [json.loads(re.sub(r"^(-?)0+(?=\d)", r"\1", n)) for n in spare]))
        if kind == "object" and form.get("properties"):
            try:
                return (yield from self._fields(lead + "{", form, '"{}": '))
            except Missing:
                return _ABSENT
        if kind == "string":
            pattern = self._address(name, form)
            if choices := self._evidence.addresses(pattern) if pattern else self._among:
                self._among = []
                return (yield from self._one_of(lead, choices))
            return (yield from self._text(lead, name))
        anything = {"anyOf": [{"type": kind} for kind in ("number", "string", "boolean", "array")]}
        shape = (
            {key: value for key, value in form.items() if key not in ("description", "default")} if kind else anything
        )
        shape |= {"x-guidance": {"item_separator": ", ", "key_separator": ": ", "whitespace_flexible": False}}
        written = yield from self._dialogue.continue_with(
            lead, f"start: value /[,)]/\nvalue: %json {json.dumps(shape)}"
        )
        return _parsed(written and written[:-1])

    def _one_of(self, lead: str, options: list[Any]) -> Asking[Any]:
        # The comma ends an option, so that 12 is not the start of 120. An opening quote is one token with the = before it.
        quote = '"' * all(isinstance(option, str) for option in options)
        texts = {
            f"{option if isinstance(option, bool) else as_json(option)},"[len(quote) :]: option for option in options
        }
        return texts.get((yield from self._dialogue.pick(lead + quote, list(texts))) or "", _ABSENT)

    def _text(self, lead: str, name: str) -> Asking[Any]:
        body = r'/([^"\\\x00-\x1f]|\\[nt\\])+/'
        if self._entry.computes and is_expression(name):
            known = " | ".join(map(json.dumps, self._evidence.numbers(name, {})))
            term = rf'term: ({known} | "2" | "100") "%"? | "(" sum ")" | /[a-z]{{3,5}}/ "(" sum ")"'
            grammar = f"start: sum END\nsum: term (/ ?([-+*\\/^]|\\*\\*) ?/ term)*\n{term}"
        elif is_chinese(self._part.text) and self._dialogue.abilities.small:
            # A small model garbles Chinese that it writes, so it may only copy.
            source = json.dumps({"substring_chars": re.sub(r'["\\\s]+', " ", self._evidence.text[:600])})
            grammar = f"start: FIRST END\nFIRST: (COPY & /.{{2,}}/) | /[0-9][0-9:-]*/\nCOPY: %regex {source}"
        else:
            grammar = f"start: BODY END\nBODY: {body}"
        written = yield from self._dialogue.continue_with(lead + '"', grammar + '\nEND: /"[,)}]?/', stop=('"',))
        return _parsed(written and f'"{written.strip()}"') or _ABSENT

    def _grounded(self, name: str, form: Schema, value: Any, required: bool) -> bool:
        if value in ("", None, [], {}):
            return False
        if "enum" in form or isinstance(value, bool) or (required and not self._entry.acts):
            return True
        if isinstance(value, list):
            return all(self._grounded(name, _form(form.get("items", {})), item, required) for item in value)
        if isinstance(value, dict):
            fields = form.get("properties", {})
            return all(self._grounded(key, _form(fields.get(key, {})), one, required) for key, one in value.items())
        known = self._evidence.text
        if pattern := self._address(name, form):
            return value in self._evidence.addresses(pattern)
        if isinstance(value, str) and (_CONTENT.search(name) or re.search("subject|title", name)) and required:
            return all(
                mentions.occurs(float(n), known) for n in re.findall(r"(?<![\d:.,])\d{3,15}(?![\d:,.]\d)", value)
            )
        if _RECIPIENT.search(name) and re.search(
            rf"(?i)\b(?:my|our) {re.escape(str(value).split()[-1])}", self._part.core
        ):
            return any(mentions.occurs(value, call.result or "") for call in self._evidence.reads)
        if isinstance(value, str) and _FORMATTED.fullmatch(value) and re.search(r"\d[:/-]\d", value):
            return bool(mentions.numbers(known)) or "noon" in known  # A date or a time, rewritten in the tool's format.
        return mentions.occurs(value, known) or bool(
            isinstance(value, str) and words.stems(value) and words.stems(value) <= words.stems(known)
        )


def _form(schema: Schema) -> Schema:
    return next((form for form in alternatives(schema) if form.get("type") != "null"), schema)


def _options_in(form: Schema, text: str) -> list[Any]:
    stems = words.stems(text)
    return [one for one in form.get("enum", []) if words.stems(str(one)) and words.stems(str(one)) <= stems]


def _parsed(text: str | None) -> Any:
    try:
        return json.loads(text or "")
    except ValueError:
        return _ABSENT
