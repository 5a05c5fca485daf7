"""Make and validate run ids."""

import re
import secrets

from footwork.core.errors import SetupError


def new() -> str:
    return secrets.token_hex(6)


def is_generated(run_id: str, *, chosen: bool) -> bool:
    """Whether Footwork made the id, so that it may be abbreviated. Batch, eval and API ids are known by form."""
    derived = r"(batch-[0-9a-f]{12}|eval-[0-9a-f]{6,12}(\.\d+)?)-[0-9a-f-]+|api-[0-9a-f]{20}(\.\d+)?"
    return bool(re.fullmatch(derived, run_id) or (not chosen and re.fullmatch(r"[0-9a-f]{12}|sub:.+", run_id)))


def require_valid(run_id: object) -> str:
    """Return an id that the user chose, or raise `SetupError` if no run can have it."""
    if not (isinstance(run_id, str) and re.fullmatch(r"(?!last$)[\w.-]{1,128}", run_id)):
        raise SetupError(f"{run_id!r} cannot be a run's id. Use up to 128 letters, digits, _, . and -.")
    return run_id


def of_child(call_id: str) -> str:
    """A child run's id. It is derived from the call, so a crash cannot lose the child. Users' ids have no colon."""
    return f"sub:{call_id}"
