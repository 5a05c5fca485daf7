"""Find a batch again after its file was renamed or moved, its record was lost, or Footwork was upgraded."""

from footwork.batch import identity
from footwork.batch.ledger import Ledger
from footwork.core.events import Setup
from footwork.core.tools import is_same_in_release_1
from footwork.journal.base import Journal
from footwork.runtime import lookup

MOST_EDITIONS = 100


def latest_edition(ledger: Ledger, journal: Journal, parts: dict[str, str]) -> int:
    """How often the batch was begun afresh. Without its record, the ids in the journal tell."""
    if (known := ledger.fact("edition")) is not None:
        return int(known)
    editions = range(MOST_EDITIONS, 0, -1)
    return next((edition for edition in editions if journal.list(ledger.prefix([parts, edition]), 1)), 0)


def setup_parts(setup: Setup, ledger: Ledger, journal: Journal) -> dict[str, str]:
    """Release 1 described some functions otherwise. They keep the digest that they had, and so their answers."""
    parts, before = identity.of_setup(setup), ledger.fact("setup") or {}
    alias = f"tools {parts['tools']}"
    if before.get("tools") not in (None, parts["tools"]) and not ledger.fact(alias):
        for line in journal.list(ledger.prefix([before, ledger.fact("edition")]), 1):
            then, now = lookup.load(journal, line.id).setup, {spec.name: spec for spec in setup.tools}
            is_old = not then.schemas and {spec.name for spec in then.tools} == now.keys()
            if is_old and all(is_same_in_release_1(spec, now[spec.name]) for spec in then.tools):
                ledger.remember(alias, before["tools"])
    return parts | {"tools": ledger.fact(alias) or parts["tools"]}
