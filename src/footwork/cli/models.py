"""`footwork models`: list, fetch and remove local models."""

from typing import Annotated

import typer

from footwork._support.threads import wait_for
from footwork.cli import options as o
from footwork.cli.output import output
from footwork.models.local import store, weights
from footwork.models.local.progress import size

app = typer.Typer(help="List, download and remove local models.", no_args_is_help=True, rich_markup_mode=None)


@app.command("list")
def list_models(as_json: o.Json = False) -> None:
    """Show the models in Footwork's cache, and which one plain `local` means."""
    with output() as out:
        models, default = store.stored(), weights.default_on_disk()
        if as_json:
            rows = [vars(one) | {"folder": str(one.folder)} for one in models]
            return out.json({"models": rows, "default": default.id if default else None})
        width = max((len(one.name) for one in models), default=0)
        for one in models:
            out.text(f"{one.name:<{width}}  {size(one.bytes):>7}  {', '.join(one.files) or 'unfinished'}")
        out.text(f"`local` means {default.id}." if default else "`local` has no model yet. Run: footwork models pull")


@app.command()
def pull(
    name: Annotated[str, typer.Argument(help="OWNER/REPO, OWNER/REPO:FILE or a folder.", show_default=False)] = "local",
) -> None:
    """Download and convert a model now, so that a run need not. With no name, the one that `local` means."""
    with output() as out:
        out.text(str(wait_for(lambda: weights.locate(_spec(name)))))


@app.command()
def rm(name: Annotated[str, typer.Argument(help="As `footwork models list` shows it.", show_default=False)]) -> None:
    """Remove a model from Footwork's cache. Your own files and Hugging Face's cache are left alone."""
    with output() as out:
        removed = store.remove(_spec(name) or name)
        out.text(f"Removed {removed.name}, which freed {size(removed.bytes)}.")


def _spec(name: str) -> str:
    """People also give the name as they would to -m."""
    return "" if name == "local" else name.removeprefix("local:")
