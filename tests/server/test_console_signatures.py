"""Over generated tool signatures: whatever the card says will run is what the function gets."""

import copy
import json
import os
import random
from typing import Any, NamedTuple

import browsing
from browsing import choose, press, status
from playwright.sync_api import expect
from support import act, final

chromium, console = browsing.chromium, browsing.console

SEED = int(os.environ.get("FOOTWORK_TEST_SEED", "1"))
NAMES = ["append", "length", "constructor", "__proto__", "toString", "querySelector", "action", "toJSON", "数量", "id"]
PRELUDE = """
import dataclasses, enum, json, math
from typing import Literal
from pydantic import BaseModel, Field
from footwork import tool

class Colour(enum.Enum):
    RED = "red"
    BLUE = "blue"

class Opts(BaseModel):
    speed: str = "slow"
    insured: bool = False
    cap: float = math.inf
    audit: str = Field("open", exclude=True)
    tags: list[str] = Field(default_factory=lambda: ["x"])

@dataclasses.dataclass
class Parcel:
    append: int = 1
    opts: Opts = dataclasses.field(default_factory=lambda: Opts(insured=True))

def _got(name, values):
    text = json.dumps(values, default=lambda one: one.value if isinstance(one, enum.Enum) else vars(one))
    with open("got.jsonl", "a") as file:
        print(text, file=file)
    return name + " ran"
"""


class Kind(NamedTuple):
    hint: str
    default: str
    given: Any
    path: tuple[str, ...]
    """The part that is edited."""
    how: str
    new: Any


KINDS = [
    Kind("str", repr("a long default " * 20), "a", (), "type", 'say "hi" <b>'),
    Kind("int", "7", 12345678901234567891, (), "type", 98765432109876543211),
    Kind("float", "math.inf", 2.5, (), "type", 0.25),
    Kind("float", "math.nan", 1.0, (), "type", 3.5),
    Kind("Colour", "Colour.RED", "red", (), "pick", "blue"),
    Kind('Literal["s", "m"] | None', "None", "s", (), "pick", "m"),
    Kind("str | None", '"Ann"', "Bo", (), "null", None),
    Kind("list[str]", '["boss", "a long default " * 20]', ["eve"], (), "add", "new"),
    Kind("Opts", 'Opts(speed="fast", insured=True, audit="sealed")', {"insured": True}, ("speed",), "type", "air"),
    Kind("Opts | None", "Opts(cap=9.5)", {"speed": "sea"}, ("tags",), "add", "y"),
    Kind("Parcel", "Parcel(append=3)", {"append": 2}, ("opts", "speed"), "type", "air"),
]


class Parameter(NamedTuple):
    name: str
    kind: Kind
    is_given: bool
    is_edited: bool


def signatures(rng):
    """Each kind is edited once where the model gave it and once where it did not, beside one that is left alone."""
    cases = [(kind, is_given, True) for kind in KINDS for is_given in (True, False)]
    rng.shuffle(cases)
    names = rng.sample(NAMES, len(NAMES)) * 4
    yield []
    while cases:
        own = [*cases[:3], (rng.choice(KINDS), rng.random() < 0.5, False)]
        del cases[:3]
        yield [Parameter(names.pop(), *case) for case in rng.sample(own, len(own))]


def source(name, parameters, rng):
    written = [
        f"{one.name}: {one.kind.hint}" + ("" if one.is_given and rng.random() < 0.3 else f" = {one.kind.default}")
        for one in parameters
    ]
    head = f"def {name}({', '.join(['*', *written] if written else [])}) -> str:"
    return f"\n@tool(approval=True)\n{head}\n    return _got({name!r}, locals())\n"


def given(parameters):
    return {one.name: one.kind.given for one in parameters if one.is_given}


def read_pairs(text):
    """The values in `a=1, b="x"`."""
    values = {}
    while text:
        name, _, text = text.partition("=")
        values[name], end = json.JSONDecoder().raw_decode(text)
        text = text[end:].removeprefix(", ")
    return values


def read_call(locator):
    return read_pairs(locator.text_content().partition("(")[2][:-1])


def edit(card, parameter):
    kind, path = parameter.kind, ".".join([parameter.name, *parameter.kind.path])
    field, control = card.locator(f'[data-path="{path}"]'), card.locator(f'[data-name="{path}"]')
    if kind.how == "type":
        control.fill(str(kind.new))
    elif kind.how == "pick":
        control.select_option(label=kind.new)
    elif kind.how == "null":
        field.get_by_label("What to send").select_option("null")
    else:
        press(field, "Add an item")
        field.locator("textarea").last.fill(kind.new)


def with_edits(values, parameters):
    values = copy.deepcopy(values)
    for one in (one for one in parameters if one.is_edited):
        holder, key = values, one.name
        for inner in one.kind.path:
            holder, key = holder[key], inner
        holder[key] = [*holder[key], one.kind.new] if one.kind.how == "add" else one.kind.new
    return values


def text(values):
    return json.dumps(values, sort_keys=True)  # As a NaN equals nothing.


def test_the_function_gets_what_the_card_says(serve, console):
    rng = random.Random(SEED)
    tools = {f"tool_{at}": parameters for at, parameters in enumerate(signatures(rng))}
    calls = [act(name, **given(parameters)) for name, parameters in tools.items() for _ in range(2 + bool(parameters))]
    code = PRELUDE + "".join(source(name, parameters, rng) for name, parameters in tools.items())
    server = serve(*calls, final(), tools=f"{code}\nTOOLS = [{', '.join(tools)}]", flags=["--max-steps", 99])
    (log := server.folder / "got.jsonl").touch()
    page = console(server, server.run(), width=375, height=667)
    card, results = page.locator(".card"), page.locator(".step .result")

    def decide(button):
        """What the function got, each time that it was called."""
        log.write_text("")
        count = results.count()
        press(card, button)
        expect(results).to_have_count(count + 1)
        expect(page.locator(".card input[value=allow]:checked, .answer")).to_be_visible()
        return [text(json.loads(line)) for line in log.read_text().splitlines()]

    for name, parameters in tools.items():
        expect(card.locator(".call b")).to_have_text(name)
        shown = read_call(card.locator(".call")) | read_pairs("".join(card.locator(".defaults code").all_inner_texts()))
        assert shown.keys() == {one.name for one in parameters}
        choose(card, "Deny")
        card.get_by_role("textbox").fill("Not yet.")
        if parameters:
            choose(card, "Edit")
            choose(card, "Deny")
        else:
            expect(card.get_by_role("radio", name="Edit")).to_have_count(0)
        assert decide("Deny the call") == []

        if parameters:
            choose(card, "Edit")
            for one in (one for one in parameters if one.is_edited):
                edit(card, one)
            page.reload()
            will_run = read_call(card.locator(".preview:not([aria-busy]) .call"))
            assert page.evaluate("document.documentElement.scrollWidth") <= 375
            assert decide("Run with these arguments") == [text(will_run)] == [text(with_edits(shown, parameters))]

        assert decide("Approve and run") == [text(shown)]
    expect(status(page)).to_have_text("Done")
