"""Word's equations and symbols, written on one line."""

from collections.abc import Callable
from xml.etree.ElementTree import Element

from footwork.toolbox.files.marks import grouped, lowered, raised

# The Symbol font has these where other fonts have other characters.
_SYMBOLS = dict(zip("abdglmpsDSW£³±´¸¹»°®", "αβδγλμπσΔΣΩ≤≥±×÷≠≈°→", strict=True))


class Formula:
    def __init__(self, element: Element, text: Callable[[Element], str]) -> None:
        self._element, self._text = element, text

    def __getitem__(self, tag: str) -> str:
        return "".join(self.parts(tag))

    def parts(self, tag: str) -> list[str]:
        return [self._text(part) for part in self._element.findall(tag)]

    def sign(self, tag: str, usual: str) -> str:
        own = self._element.find(f"{self._element.tag}Pr/{tag}")
        return usual if own is None else own.get("val", "")


FORMULAS: dict[str, Callable[[Formula], str]] = {
    # In brackets, so that 2½ is not 21/2.
    "f": lambda one: f"({grouped(one['num'])}/{grouped(one['den'])})",
    "sSup": lambda one: one["e"] + raised(one["sup"]),
    "sSub": lambda one: one["e"] + lowered(one["sub"]),
    "sSubSup": lambda one: one["e"] + lowered(one["sub"]) + raised(one["sup"]),
    "rad": lambda one: f"({one['e']})^(1/{one['deg']})" if one["deg"] else f"√({one['e']})",
    "d": lambda one: one.sign("begChr", "(") + one.sign("sepChr", "|").join(one.parts("e")) + one.sign("endChr", ")"),
    "nary": lambda one: f"{one.sign('chr', '∫')}{lowered(one['sub'])}{raised(one['sup'])} {one['e']}",
    "func": lambda one: f"{one['fName']} {one['e']}",
    "limLow": lambda one: one["e"] + lowered(one["lim"]),
    "m": lambda one: f"[{'; '.join(one.parts('mr'))}]",
    "mr": lambda one: ", ".join(one.parts("e")),
    "eqArr": lambda one: "; ".join(one.parts("e")),
}


def symbol(element: Element) -> str:
    code = int(element.get("char", "0"), 16) & 0xFF
    return _SYMBOLS.get(chr(code), "[symbol]") if element.get("font") == "Symbol" else "[symbol]"
