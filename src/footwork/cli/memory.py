"""`footwork memory`: list and remove the notes that the memory tool has kept."""

from typing import TYPE_CHECKING, Annotated

import typer

from footwork.cli.output import output
from footwork.core.errors import SetupError

if TYPE_CHECKING:
    from footwork.toolbox.memory.notes import Notes

app = typer.Typer(help="List or remove the memory tool's notes.", invoke_without_command=True)
Owner = Annotated[str, typer.Option(help="Those of the runs with this owner.")]


@app.callback()
def _list_by_default(context: typer.Context, owner: Owner = "") -> None:
    if not context.invoked_subcommand:
        list_notes(owner)


@app.command("list")
def list_notes(owner: Owner = "") -> None:
    """List the notes, and name the file in which you can edit them."""
    with output() as out:
        for number, note in enumerate(notes := _notes(owner), 1):
            out.text(f"{number}. {note}")
        out.trace.line("file", str(notes.path))


@app.command("rm")
def remove(number: Annotated[int, typer.Argument(help="As the list shows it.")], owner: Owner = "") -> None:
    """Remove a note."""
    notes = list(_notes(owner))
    if not 1 <= number <= len(notes):
        raise SetupError(f"There is no note {number}. `footwork memory` lists the {len(notes)} that there are.")
    _notes(owner).remove(notes[number - 1])
    with output() as out:
        out.trace.line("removed", notes[number - 1])


def _notes(owner: str) -> "Notes":
    from footwork.toolbox.memory.notes import Notes

    return Notes(owner)
