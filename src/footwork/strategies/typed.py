"""Convert any strategy's answer to the output type in a last pass, as a schema keeps small models from using tools."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from footwork.core import events as e
from footwork.core import numbers
from footwork.core.arguments import BadArguments, Schema, alternatives, coerce
from footwork.core.model import Abilities, Message, Reply, Request
from footwork.core.notation import call_text
from footwork.core.state import State
from footwork.core.strategy import Asking, Strategy
from footwork.core.text import as_json, clip, tokens, well_formed
from footwork.reading import read_value
from footwork.strategies.history import token_budget

MAX_ATTEMPTS = 3
ORDER = "Write the answer as one JSON object that fits the schema below. Use the facts given, and invent none."
_NESTED = ("items", "prefixItems", "anyOf", "oneOf", "additionalProperties")

Check = Callable[[str], str]
"""Takes an answer's JSON, and returns what is wrong with it, or an empty string."""


class Typed:
    """Wraps a strategy to type its answer. Without `check`, the answer is validated by the recorded schema alone."""

    def __init__(self, strategy: Strategy, abilities: Abilities, check: Check | None) -> None:
        self._strategy, self._abilities, self._check = strategy, abilities, check

    def think(self, state: State) -> Asking[list[e.Event]]:
        turn, schema = state.turn, state.setup.output
        if schema is None:
            return (yield from self._strategy.think(state))
        if turn.draft is None:
            return [self._draft(event, state, schema) for event in (yield from self._strategy.think(state))]
        if len(turn.rejections) >= MAX_ATTEMPTS and not self._abilities.person:
            reason = f"The answer did not fit its type in {MAX_ATTEMPTS} attempts. The last: {turn.rejections[-1][1]}"
            return [e.Ended(e.Status.FAILED, turn.draft, reason)]
        if tokens(turn.draft) > token_budget(state, self._abilities) // 2:  # Its JSON has to fit beside it.
            reason = "The answer is too long to be given its type whole. Raise the context size, or ask for less."
            return [e.Ended(e.Status.FAILED, turn.draft, reason)]
        reply = yield self._request(state, schema)
        try:
            output = _read(reply, schema)
        except ValueError as error:
            return [e.Rejected(well_formed(str(error)))]
        fault = self._fault(output, schema)
        return [
            e.Rejected(fault)
            if fault
            else e.Ended(e.Status.DONE, turn.draft, output=output, outcome=turn.draft_outcome)
        ]

    def _draft(self, event: e.Event, state: State, schema: Schema) -> e.Event:
        """Turn a final answer into a draft to convert, unless it fits the type already. Other events pass through."""
        if not (isinstance(event, e.Ended) and event.status is e.Status.DONE):
            return event
        if event.outcome == "asked":
            return event  # Converting a question to the output type would make the model invent an answer.
        if (output := _already_typed(event.answer or "", schema)) and not self._fault(output, schema):
            return replace(event, output=output)
        return e.Drafted(event.answer or "", event.outcome)

    def _fault(self, output: str, schema: Schema) -> str:
        if self._check:
            return self._check(output)
        try:
            coerce({"properties": {"answer": schema}, "required": ["answer"]}, {"answer": json.loads(output)})
        except BadArguments as error:
            return str(error)
        return ""

    def _request(self, state: State, schema: Schema) -> Request:
        turn, asked = state.turn, closed(_as_object(schema))
        system = "\n\n".join(filter(None, [state.setup.instructions, f"{ORDER}\n{as_json(asked)}"]))
        space = max(token_budget(state, self._abilities) - tokens(system), 128)
        earlier = [f"Earlier task: {one.task}\nIts answer: {one.agent_text}" for one in state.turns[-4:] if one.ended]
        results = [
            f"{call_text(one.name, one.arguments)} -> {one.result}" for one in turn.calls if one.result is not None
        ]
        # The task and the answer are never cut. An eighth of the space is kept for the attempts that did not fit.
        left = max(space * 7 // 8 - tokens(turn.task) - tokens(turn.draft or ""), 64)
        each = _fair_share([*earlier, *results], left)
        facts = [
            "\n".join(clip(text, each) for text in earlier),
            f"Task: {turn.task}",
            clip("\n".join(["Results:", *(clip(text, each) for text in results)]), space) if results else "",
            f"Answer: {turn.draft}",
            "Now write that answer as JSON.",
        ]
        messages = [Message("system", system), Message("user", "\n\n".join(filter(None, facts)))]
        for text, fault in turn.rejections:
            messages.append(Message("assistant", clip(text, space // 16) or "(nothing)"))
            messages.append(Message("user", f"That does not fit: {fault}\nWrite the whole JSON object again, mended."))
        return Request("output", tuple(messages), 1, schema=asked if self._abilities.schema else None)


def _fair_share(texts: list[str], budget: int) -> int:
    """The most tokens that one text may have, for all to fit in `budget`. Short ones leave more for the rest."""
    sizes = sorted(map(tokens, texts))
    for at, size in enumerate(sizes):
        if size > (share := budget // (len(sizes) - at)):
            return max(share, 32)
        budget -= size
    return max(sizes, default=0)


def _as_object(schema: Schema) -> Schema:
    """Wrap a non-object schema as {"value": ...}, as providers take only an object at the root."""
    if schema.get("type") == "object":
        return schema
    return {"type": "object", "properties": {"value": schema}, "required": ["value"]}


def closed(schema: Any) -> Any:
    """`schema` with additional properties forbidden, as a small model would go on inventing them."""
    if not isinstance(schema, dict):
        return [closed(form) for form in schema] if isinstance(schema, list) else schema
    result = schema | {key: closed(schema[key]) for key in _NESTED if key in schema}
    if schema.get("properties"):
        result["properties"] = {name: closed(part) for name, part in schema["properties"].items()}
        result.setdefault("additionalProperties", False)
    return result


def _already_typed(answer: str, schema: Schema) -> str:
    """The answer's JSON, if it is nothing but an object of the type's own fields."""
    try:
        value = read_value(answer)
        is_own = isinstance(value, dict) and value and value.keys() <= schema.get("properties", {}).keys()
        return _dumps(_exact(value, schema)) if is_own else ""
    except ValueError:
        return ""


def _read(reply: Reply, schema: Schema) -> str:
    """The JSON of the value in `reply`, whatever words surround it."""
    from footwork.reading.framing import split_reasoning

    if reply.cut_off:
        raise ValueError("the reply was cut off at the token limit, so it has to be shorter")
    text = (split_reasoning(reply.text)[1] or "").removeprefix("Final Answer:")
    pairs = ("[]", "{}") if schema.get("type") == "array" else ("{}",)
    for candidate in (text, *(text[text.find(pair[0]) : text.rfind(pair[1]) + 1] for pair in pairs)):
        try:
            value = _parse(candidate)
        except (ValueError, RecursionError):
            continue
        is_wrapped = schema.get("type") != "object" and isinstance(value, dict) and value.keys() == {"value"}
        return _dumps(_exact(value["value"] if is_wrapped else value, schema))
    raise ValueError("the reply holds no whole JSON object")


def _exact(value: Any, schema: Schema, path: str = "") -> Any:
    """Prepare `value` to validate with no lost digits. Raises `ValueError` for what may be a misnamed field."""
    forms = alternatives(schema)
    if isinstance(value, list):
        items: Schema = next((form["items"] for form in forms if "items" in form), {})
        return [_exact(item, items, f"{path}{at}.") for at, item in enumerate(value)]
    if isinstance(value, dict):
        faults = []
        for form in sorted(forms, key=lambda one: -len(value.keys() & one.get("properties", {}).keys())):
            try:
                if form.get("type", "object") == "object":
                    return _exact_object(value, form, path)
            except ValueError as fault:
                faults.append(fault)
        if faults:
            raise faults[0]
    takes_text = any(form.get("type") == "string" for form in forms)  # As a Decimal does.
    return numbers.text_of(value) if takes_text and numbers.has_lost_digits(value) else value


def _exact_object(value: dict[str, Any], form: Schema, path: str) -> dict[str, Any]:
    known, others = form.get("properties", {}), form.get("additionalProperties")
    stray, unset = [key for key in value if key not in known], [key for key in known if key not in value]
    if stray and unset and not others:
        raise ValueError(f"there is no field {path}{stray[0]}. The fields are: {', '.join(known)}")
    rest = others if isinstance(others, dict) else {}
    return {key: _exact(part, known.get(key, rest), f"{path}{key}.") for key, part in value.items()}


def _parse(text: str) -> Any:
    try:
        return numbers.loads(text)
    except ValueError:
        return read_value(text)


def _dumps(value: Any) -> str:
    return well_formed(json.dumps(value, ensure_ascii=False, allow_nan=False))
