"""What other installed packages offer, found by their entry points."""

from typing import Any

from footwork.core.errors import SetupError

MODELS, TOOLS = "footwork.models", "footwork.tools"


def names(group: str) -> list[str]:
    return sorted({point.name for point in _entry_points(group)})


def load(group: str, name: str) -> Any:
    """The object that a package offers under `name`, or None. No other plugin is imported."""
    found = [point for point in _entry_points(group) if point.name == name]
    packages = " and ".join(sorted(point.dist.name for point in found))
    if len(found) > 1:
        raise SetupError(f"The packages {packages} each offer {name!r}. Uninstall all but one.")
    try:
        return found[0].load() if found else None
    except Exception as error:
        raise SetupError(
            f"The package {packages} offers {name!r}, but it does not load ({type(error).__name__}: {error}). "
            "Upgrade that package, or install it again."
        ) from error


def _entry_points(group: str) -> Any:
    # It is slow to import, and only a name that Footwork does not know leads here.
    from importlib.metadata import entry_points

    return entry_points(group=group)
