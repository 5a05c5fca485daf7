"""Read a tool's description and its parameters' from a docstring in Google, NumPy or Sphinx style."""

import re
from collections.abc import Collection
from dataclasses import dataclass

_SECTION = re.compile(
    r"[\s:@>]|(Args|Arguments|Param\w*|Keyword Arg\w*|Attributes|Returns?|Yields?|Raises|Exce\w*|Examples?)(:|\n-{3})"
)


@dataclass(frozen=True)
class Docstring:
    """What a function's docstring says of it and of its parameters."""

    description: str
    notes: dict[str, str]
    """Each parameter's description."""
    types: dict[str, str | None]


def read_docstring(text: str, parameters: Collection[str]) -> Docstring:
    """Parse a docstring in any common style. Notes on anything but `parameters` are left out."""
    import docstring_parser

    doc = docstring_parser.parse(f"\n{text}")  # The parser would take a first line of "Args:" to set the margin.
    known = [one for one in doc.params if one.arg_name in parameters]
    notes = {one.arg_name: " ".join((one.description or "").split()) for one in known}
    parts = [part for part in (doc.short_description, doc.long_description) if part]
    # The parser drops prose that follows the sections, and that is often a warning.
    kept = " ".join(" ".join([*parts, *notes.values()]).split())
    for paragraph in filter(None, (one.strip("\n") for one in re.split(r"\n[ \t]*\n", text))):
        is_parameter = re.split(r"\s*[:\n]", paragraph)[0] in parameters
        if not (_SECTION.match(paragraph) or is_parameter or " ".join(paragraph.split()) in kept):
            parts.append(paragraph)
    return Docstring("\n\n".join(parts).strip(), notes, {one.arg_name: one.type_name for one in known})
