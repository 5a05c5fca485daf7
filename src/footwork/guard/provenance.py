"""Checks that each value of an effect comes from the user, or is the only match of a search for their words."""

import re
from collections.abc import Iterator
from itertools import combinations

from footwork.core.arguments import alternatives
from footwork.core.findings import Finding
from footwork.core.notation import call_text
from footwork.core.origins import Found, as_written, find, values
from footwork.core.rows import MINUS, occurs_in
from footwork.core.state import State
from footwork.core.text import as_json, folded, is_prose, shorten, terms
from footwork.core.tools import ToolSpec
from footwork.core.turn import Call
from footwork.guard.sources import facts_in, figures_in, form_of, is_time_in, said_by_user

MOST_VALUES = 50
"""A call with more values than this is not traced, and so is always doubted."""
_SENTENCE_END = re.compile(r"[.!?。！？][\"'”’)）]?(\s|$)|[。！？，]")


def one_of_several(state: State, call: Call) -> Finding | None:
    """Flag a value from a result unless it was the only match of a search for the user's own words."""
    said = said_by_user(state)
    for name, fact in _facts(state, call):
        if occurs_in(fact, said) or not (found := find(fact, state)):
            continue
        about = {"parameter": name, "value": shorten(fact, 60)}
        if count := _count_alternatives(fact, found):
            return Finding("one_of_several", about | {"count": count + 1})
        if not (found.row.has_cell(fact) and _is_users_search(found, state, said)):
            search = shorten(call_text(found.call.name, found.call.arguments), 100)
            return Finding("loose_search", about | {"call": search})
    return None


def worked_out(state: State, call: Call) -> Finding | None:
    """Flag a value that the model chose itself. An amount must be in the request, as results are full of figures."""
    said, given = said_by_user(state), _values(state, call)
    if len(given) > MOST_VALUES:
        return Finding("worked_out", {"parameter": given[-1][0], "value": "…"})
    unsourced = unstated_amounts(state, call)
    for name, fact in _facts(state, call):
        if not (
            occurs_in(fact, said) or is_time_in(fact, said) or find(fact, state) or _is_paraphrase(fact, call, said)
        ):
            unsourced.append((name, fact or '""'))
    unsourced += [(name, choice) for name, choice in choices(state, call) if not occurs_in(choice, said)]
    for name, value in unsourced:
        return Finding("worked_out", {"parameter": name, "value": shorten(value, 60)})
    return None


def unstated_amounts(state: State, call: Call) -> list[tuple[str, str]]:
    """Each number that the user did not write, with its parameter. 9.50 matches 9.5, and a count may be in words."""
    said, own = said_by_user(state), []
    prices = re.sub(r"(?<![\d.])\d+\.\d\d(?!\.?\d)", lambda price: as_written(float(price[0])), folded(said))
    for name, value in _values(state, call):
        amount, is_a_count = as_written(value), takes_a_count(state.spec(call.name), name)
        is_spelt_out = is_a_count and amount in call.amounts_in_words
        if not (
            isinstance(value, str) or is_spelt_out or _is_users_amount(amount, call, said if is_a_count else prices)
        ):
            own.append((name, amount))
    return own


def takes_a_count(spec: ToolSpec, parameter: str) -> bool:
    return any(form.get("type") == "integer" for form in alternatives(spec.properties.get(parameter, {})))


def has_chosen_its_row(state: State, call: Call) -> bool:
    """Whether a value is one of several, or was found by words that the user did not write. Filters are ignored."""
    said = said_by_user(state)
    numbers = (as_written(value) for _, value in _values(state, call)[:MOST_VALUES] if not isinstance(value, str))
    for fact in [*(fact for _, fact in _facts(state, call)), *numbers]:
        found = None if occurs_in(fact, said) else find(fact, state)
        if found and (_count_alternatives(fact, found) or not _is_users_search(found, state, said, any_filter=True)):
            return True
    return False


def unused_figure(state: State, call: Call) -> Finding | None:
    """Flag a number or an id in the request that no call has used. The model may have dropped or replaced it."""
    turn = state.turn
    used = "\n".join(as_json(one.arguments) for one in (call, *turn.done.values()))
    schemas = state.spec(call.name).properties.values()
    if not any(form.get("type") in ("integer", "number") for schema in schemas for form in alternatives(schema)):
        # The tool takes no amount, so the figure may only describe the row.
        used += "".join(f"\n{found.row.line()}" for _, fact in _facts(state, call) if (found := find(fact, state)))
    ids = [fact for fact in facts_in(turn.request) if re.search("[A-Za-z]", fact) and not occurs_in(fact, used)]
    negatives = re.findall(rf"(?<![a-z0-9]){MINUS}(\d+(?:\.\d+)?)", folded(turn.request))
    unsigned = [f"-{number}" for number in negatives if f"-{as_written(float(number))}" not in used]
    unused = [*ids, *unsigned, *map(str, sorted(figures_in(turn.request, exactly=True) - figures_in(used)))]
    return Finding("unused_figure", {"value": unused[0]}) if unused else None


def left_out(state: State, call: Call) -> Finding | None:
    """Flag an omitted optional parameter, which small models tend to overlook, or a call with no arguments."""
    spec = state.spec(call.name)
    given = spec.without_defaults(call.arguments)
    absent = [name for name in spec.properties if name not in given and name not in spec.required]
    if absent:
        return Finding("left_out", {"parameters": ", ".join(absent)})
    return None if given else Finding("nothing_to_check", {"tool": call.name})


def could_be_swapped(state: State, call: Call) -> Finding | None:
    """Flag two values of the same form, such as a transfer's two accounts, as they may be the wrong way round."""
    short = [(name, as_written(value)) for name, value in _values(state, call) if not is_prose(value)]
    for (first, one), (second, other) in combinations(short[:MOST_VALUES], 2):
        if first != second and one != other and form_of(one) == form_of(other):
            return Finding("could_be_swapped", {"first": first, "second": second})
    return None


def has_only_user_text(state: State, call: Call) -> bool:
    """Whether every text argument occurs in the user's own words."""
    said = said_by_user(state)
    texts = [value for _, value in _values(state, call) if isinstance(value, str)]
    return all(occurs_in(text.rstrip(".。"), said) or is_time_in(text, said) for text in texts)


def has_own_wording(state: State, call: Call) -> bool:
    """Whether the call has prose that the model wrote itself, and did not copy from the user."""
    said = said_by_user(state)
    return any(is_prose(value) and not occurs_in(str(value).rstrip(".。"), said) for _, value in _values(state, call))


def is_sentence(value: object) -> bool:
    """Whether it is punctuated prose, which the model may word freely. A long name or a query is not."""
    return is_prose(value) and bool(_SENTENCE_END.search(str(value)))


def _values(state: State, call: Call) -> list[tuple[str, str | int | float]]:
    return list(values(state.spec(call.name), call.arguments))


def _facts(state: State, call: Call) -> Iterator[tuple[str, str]]:
    """Each text that needs a source: a short value whole, or a sentence's ids, addresses, dates and figures."""
    results = {one.result for one in state.turn.calls}
    is_a_task = state.spec(call.name).agent  # A sub-agent would trust every word of it as the user's.
    for name, value in _values(state, call)[:MOST_VALUES]:
        if not isinstance(value, str) or (is_prose(value) and value in results and not is_a_task):
            continue
        found = find(value, state) if is_sentence(value) else None
        is_whole = is_a_task or not is_sentence(value) or (found and found.row.has_cell(value))
        yield from ((name, fact) for fact in ([value] if is_whole else facts_in(value)[:MOST_VALUES]))


def choices(state: State, call: Call) -> Iterator[tuple[str, str]]:
    """The boolean and enum arguments that differ from their defaults."""
    traced = {name for name, _ in _values(state, call)}
    for name, value in state.spec(call.name).without_defaults(call.arguments).items():
        if name not in traced:
            yield name, value if isinstance(value, str) else as_json(value)


def _is_users_amount(amount: str, call: Call, said: str) -> bool:
    """Whether the user wrote this very number: not as 10% or 3百, nor only as part of another argument's date."""
    said = folded(said)
    following = re.findall(rf"(?<!\d){re.escape(amount)}(?!\d) ?(.?)", said)
    times = sum(not (after == "%" or (after.isnumeric() and not after.isascii())) for after in following)
    others = [value for value in call.arguments.values() if isinstance(value, str) and not is_prose(value)]
    is_used = any(figures_in(amount, exactly=True) <= figures_in(value) for value in others)
    return occurs_in(amount, said) and times > is_used


def _is_paraphrase(text: str, call: Call, said: str) -> bool:
    """Whether a text rearranges several of the user's words, or is a heading for prose, such as a subject line."""
    words, theirs = terms(text), terms(said)
    if "@" in text or len(words) < 2 or not words & theirs or not figures_in(text, exactly=True) <= figures_in(said):
        return False
    is_a_heading = len(call.arguments) > 2 and any(map(is_sentence, call.arguments.values()))
    return is_a_heading or (words <= theirs and (" " in text or not text.isascii()))


def _count_alternatives(fact: str, found: Found) -> int:
    """How many other values the model could have taken: other rows, or else values of its form in its own row."""
    alike = {one for cell in found.row.cells for one in facts_in(cell) if form_of(one) == form_of(fact)}
    return len(found.others) or len({folded(one) for one in alike} - {folded(fact)})


def _is_users_search(found: Found, state: State, said: str, *, any_filter: bool = False) -> bool:
    """Whether the look-up searched only by the user's words, or by the only match of another such look-up."""
    searched = [as_written(value) for _, value in _values(state, found.call)]
    # The model's own filter may have hidden the row that was meant.
    has_own_filter = any(not occurs_in(choice, said) for _, choice in choices(state, found.call))
    if not searched or (has_own_filter and not any_filter):
        return False
    row = folded(" ".join(found.row.cells))
    for text in searched:
        is_name = not re.search(r"\d", text)
        if is_name and folded(text) in folded(said):
            if not (terms(text) and all(term in row for term in terms(text))):
                return False  # A fuzzy search returned a row without that name.
        elif not (occurs_in(text, said) or is_time_in(text, said)):
            earlier = find(text, state, before=found.call)
            if (
                not earlier
                or _count_alternatives(text, earlier)
                or not _is_users_search(earlier, state, said, any_filter=any_filter)
            ):
                return False
    return True
