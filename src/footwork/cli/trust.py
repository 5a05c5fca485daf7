"""`footwork trust`: let a folder's settings load, and see or take back what was allowed for good."""

import os
from typing import Annotated

import typer

from footwork.cli.folder_settings import FolderSettings
from footwork.cli.output import output
from footwork.core.errors import SetupError
from footwork.runtime import trust

app = typer.Typer()


@app.callback(invoke_without_command=True)
def _trust_this_folder(context: typer.Context) -> None:
    """Trust this folder's footwork.toml, or list or remove the folders and tools that are trusted."""
    if context.invoked_subcommand:
        return
    if not (here := FolderSettings()).risky:
        return list_trusted()
    here.trust()
    with output() as out:
        out.text(f"These settings of {here.file} are trusted until they change:\n{here}")


@app.command("list")
def list_trusted() -> None:
    """List the tools that are always allowed, and the folders whose settings may load."""
    tools = [
        f"{one.tool}  in {one.folder}" + f"  from {one.source}" * bool(one.source) for one in trust.grants().values()
    ]
    folders = [f"the settings in {folder}" for folder in trust.folders().values()]
    with output() as out:
        out.text("\n".join([*sorted(tools), *sorted(folders)]) or "No folder is trusted, and no tool always allowed.")


@app.command("rm")
def remove(name: Annotated[str, typer.Argument(metavar="TOOL|FOLDER", help="A tool's name, or a path.")] = ".") -> None:
    """Be asked again about a tool, in every folder, or about a folder's settings."""
    of_tool = [file for file, grant in trust.grants().items() if grant.tool == name]
    folder = os.path.realpath(name)
    if not (files := of_tool or [file for file, one in trust.folders().items() if one == folder]):
        raise SetupError(f"{name} is no tool or folder that is trusted. `footwork trust list` shows those that are.")
    for file in files:
        file.unlink(missing_ok=True)
    with output() as out:
        out.text(f"New runs will ask about {name if of_tool else f'the settings in {folder}'} again.")
