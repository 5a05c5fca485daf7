"""The words of a text that carry its meaning."""

import re

from footwork.strategies.steps.language.glossary import glosses

_EMPTY = frozenset(
    """a an the of to in on at for from by with and or but is are was were be been it its this that these those i me my
    we us our you your he she him his her they them their what which who whom whose when where why how much many do
    does did has have had can could would will should please tell give find out look up get there if then so as about
    now right currently current one any some also only just need want know like not ll ve re got into given
    each both all whether""".split()  # noqa: SIM905
)


def stems(text: str) -> set[str]:
    """Cut so that "saved" meets "save". Chinese goes by pairs of characters, and by its glosses."""
    plain = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", f"{text} {glosses(text)}").lower()
    plain = plain.replace("e-mail", "email").replace("to-do", "todo")
    english = {_stem(word) for word in re.findall(r"[a-z]{2,}", plain) if word not in _EMPTY}
    return english | set(re.findall(r"(?=([\u4e00-\u9fff]{2}))", text))


def spaced(name: str) -> str:
    """An identifier as words."""
    return re.sub(r"[_.-]+|(?<=[a-z])(?=[A-Z])", " ", name)


def _stem(word: str) -> str:
    cut = re.sub(r"(?<=...)(?:ions?|ings?|ors?|ers?|ed|ies|es|(?<!s)s|e|y)$", "", word)
    return re.sub(r"(.)\1$", r"\1", cut)
