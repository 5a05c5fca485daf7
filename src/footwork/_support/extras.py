"""The optional dependencies."""

import importlib.util

from footwork.core.errors import SetupError


def require(module: str, extra: str, purpose: str) -> None:
    """Raise, with the command that installs it, if `module` is missing."""
    try:
        if importlib.util.find_spec(module):
            return
    except ModuleNotFoundError:
        pass
    raise SetupError(f"{purpose} needs the {extra} extra. Install it with: pip install 'footwork[{extra}]'")
