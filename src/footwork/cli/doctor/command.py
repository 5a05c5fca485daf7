"""The command that says what is installed, cached and reachable."""

import sys
from dataclasses import asdict, replace
from typing import Annotated

import typer

from footwork._support.threads import wait_for
from footwork.cli import options as o
from footwork.cli import settings
from footwork.cli.output import output
from footwork.core.errors import SetupError
from footwork.journal.postgres import url
from footwork.models.settings import checked_settings


@o.with_flags
def doctor(
    offline: Annotated[bool, typer.Option("--offline", help="Leave out what needs the network.")] = False,
    as_json: o.Json = False,
    *,
    flags: o.RunFlags,
) -> None:
    """Check what `footwork run` would use with the same flags. Each gap comes with what to do."""
    from footwork.cli.doctor import findings, probes

    encoding = sys.stdout.encoding
    checked_settings(flags.settings())
    with output() as out:
        try:
            of_settings = list(findings.chosen(_without_password(settings.resolve(vars(flags)))))
            flags, download = flags.filled(), None
        except SetupError as error:
            # Without its settings, there is no telling which model, tools or servers are meant.
            found = [*findings.installation(False, encoding), findings.Finding("settings", "problem", str(error))]
        else:
            out.trace.status("checking")
            kind, _, spec = (flags.model or "local").partition(":")
            found = [*findings.installation(kind == "local", encoding), *of_settings, *findings.set_up(flags)]
            if kind == "local":
                of_weights, download = findings.weights_of(spec)
                found.append(of_weights)
            if not offline:
                found += wait_for(lambda: probes.reach(flags, download))
        problems = sum(one.level == "problem" for one in found)
        if as_json:
            out.json(list(map(asdict, found)))
        else:
            out.text("\n".join(f"{one.level:<8} {one.subject:<15} {one.text}" for one in found))
            out.text(f"\nProblems to fix before a run: {problems}." if problems else "\nNo problem was found.")
    raise typer.Exit(problems > 0)


def _without_password(chosen: settings.Layer) -> settings.Layer:
    """Even in a URL that is written wrongly, where it cannot be told from the rest."""
    if (journal := chosen.get("journal")) and url.is_meant(journal.value):
        return chosen | {"journal": replace(journal, value=url.shown(journal.value))}
    return chosen
