"""Find the ids that a tool needs and nobody has given yet. A small model would guess one rather than look it up."""

import re

from footwork.core.state import State
from footwork.core.tools import ToolSpec
from footwork.guard.sources import said_by_user

_LIKE_AN_ID = re.compile(r"(?<![A-Za-z])[A-Za-z]+[-_]?\d|(?<![\d.-])(?!(?:19|20)\d\d(?!\d))\d{3,}(?![\d.-])")
"""A code, or a long number that is no year, amount or phone number."""
_KEY_OF_A_CODE = re.compile(r'"(\w+)": ?"[A-Za-z]+[-_]?\d')


def are_given(state: State) -> bool:
    """Whether the user may have given an id themselves."""
    return bool(
        _LIKE_AN_ID.search(
            "\n".join([state.setup.instructions, state.setup.recalled, said_by_user(state), state.turn.material])
        )
    )


def lacking(spec: ToolSpec, state: State) -> list[str]:
    """The required `..._id` parameters for which no request or result has a possible value. Empty if unsure."""
    names = [name for name in spec.required if name.endswith("_id")]
    if not names or len(state.turns) > 1 or are_given(state):
        return []
    results = [call.result or "" for call in state.turn.done.values()]
    if not all(result.startswith(("{", "[")) for result in results):
        return []
    found = "\n".join(results)
    # A code under another key, such as "ref", may be the id. It is not if the tool takes that key too.
    keys = set(_KEY_OF_A_CODE.findall(found)) - spec.properties.keys()
    if '"id":' in found or any(not key.endswith("_id") for key in keys):
        return []
    return [name for name in names if not re.search(rf'"{re.escape(name)}": ?(?! ?null)', found)]
