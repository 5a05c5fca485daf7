"""A PostgreSQL URL, of which no message may repeat the password."""

import re

from footwork.core.errors import SetupError

FORM = "postgresql://USER:PASSWORD@HOST:PORT/DATABASE"
_URL = re.compile(
    r"postgres(?:ql)?(?:\+\w+)?://(?P<rest>(?:[^@/?#\[\]\s]*@)?(?P<place>[^@?#\s]*)(?:\?[^@#\s]*)?)", re.IGNORECASE
)


def is_meant(name: str) -> bool:
    """Slips count too, or they would become the name of a file."""
    return bool(re.search(r"(^|[\s/\\])(postgres(ql)?(\+\w+)?:|(password|dbname)\s*=)", name, re.IGNORECASE))


def for_libpq(url: str) -> str:
    """The URL for libpq, which would take part of an unescaped password for a host, and name that in its error."""
    if not (found := _parts(url)):
        raise unreadable()
    return f"postgresql://{found['rest']}"


def shown(url: str) -> str:
    return f"postgresql://{found['place'] if (found := _parts(url)) else '…'}"


def unreadable() -> SetupError:
    return SetupError(
        f"The journal's URL cannot be read. Write it as {FORM}. In a password, write @ as %40, / as %2F, ? as %3F, "
        "# as %23 and % as %25, or leave it out and set PGPASSWORD."
    )


def _parts(url: str) -> re.Match[str] | None:
    found = _URL.fullmatch(url.strip())
    # With its host left out, USER:PASSWORD would pass for HOST:PORT.
    hosts = found["place"].partition("/")[0].split(",") if found else []
    return found if all(re.fullmatch(r"(\[.*\]|[^:]*)(:\d*)?", host) for host in hosts) else None
