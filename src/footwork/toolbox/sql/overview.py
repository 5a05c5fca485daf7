"""Which tables to describe, when there is no room for all."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

from footwork.core.text import clip, stems, tokens

OVERVIEW_TOKENS = 1700
_NAMES_TOKENS = 200


def fitted(title: str, lines: Mapping[str, str], about: str, *, others: Sequence[str] = ()) -> str:
    """Each table's line, or those that have most to do with `about`, and the names of the rest."""
    scores = likeness(lines, about)
    return described(title, sorted(lines, key=lambda name: -scores[name]), lambda name: lines[name], others)


def described(title: str, names: Iterable[str], line_of: Callable[[str], str], others: Sequence[str] = ()) -> str:
    """As many of `names` as fit. They are shown in a fixed order, so that a model's cache serves the next task too."""
    shown, rest, room = dict[str, str](), list[str](), OVERVIEW_TOKENS
    for name in names:
        line = "" if rest else clip(line_of(name), OVERVIEW_TOKENS)
        if line and (not shown or tokens(line) <= room):
            shown[name] = line
            room -= tokens(line)
        else:
            rest.append(name)
    more = clip(", ".join([*rest, *others]), _NAMES_TOKENS)
    lines = [shown[name] for name in sorted(shown, key=lambda name: name.strip('"`'))]
    return "\n".join(
        [f"{title}:", *lines, *[f"More, whose columns you get with a name as the query: {more}"] * bool(more)]
    )


def likeness(texts: Mapping[str, str], about: str) -> dict[str, float]:
    """For each table, by the rare words that its name and its text share with `about`."""
    wanted = stems(about[:2000]).keys()
    shared = {name: wanted & stems(text) for name, text in texts.items()}
    spread = Counter(stem for some in shared.values() for stem in some)
    return {
        name: math.fsum(math.log(1 + len(texts) / spread[stem]) for stem in some) + 3 * len(wanted & stems(name))
        for name, some in shared.items()
    }
