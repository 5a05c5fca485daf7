"""The ids of runs. An id only names a run: nothing is ever concluded from how it is spelt."""

import re
import secrets

from footwork.core.errors import SetupError


def new() -> str:
    return secrets.token_hex(6)


def checked(run_id: object) -> str:
    if not (isinstance(run_id, str) and re.fullmatch(r"(?!last$)[\w.-]{1,128}", run_id)):
        raise SetupError(f"{run_id!r} cannot be a run's id. Use up to 128 letters, digits, _, . and -.")
    return run_id


def of_child(call_id: str) -> str:
    """It follows from the call, so that a crash cannot lose a child. No id that a user chooses has a colon."""
    return f"sub:{call_id}"
