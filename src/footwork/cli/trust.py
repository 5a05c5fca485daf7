"""`footwork trust`: see and take back what was allowed for good."""

from typing import Annotated

import typer

from footwork.cli.output import output
from footwork.core.errors import SetupError
from footwork.runtime import trust

app = typer.Typer(help="List or remove the tools that are always allowed.")


@app.callback(invoke_without_command=True)
def _list_by_default(context: typer.Context) -> None:
    if not context.invoked_subcommand:
        list_grants()


@app.command("list")
def list_grants() -> None:
    """List the tools that are always allowed, each with the folder where that holds."""
    with output() as out:
        lines = [
            f"{one.tool}  in {one.folder}" + f"  from {one.source}" * bool(one.source)
            for one in trust.grants().values()
        ]
        out.text("\n".join(sorted(lines)) or "No tool is always allowed.")


@app.command("rm")
def remove(tool: Annotated[str, typer.Argument(help="A tool's name.", show_default=False)]) -> None:
    """Be asked about a tool again, in every folder."""
    files = [file for file, grant in trust.grants().items() if grant.tool == tool]
    if not files:
        raise SetupError(f"{tool} is not always allowed. `footwork trust` lists the tools that are.")
    for file in files:
        file.unlink(missing_ok=True)
    with output() as out:
        out.text(f"New runs will ask about {tool} again.")
