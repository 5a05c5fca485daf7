"""The `footwork` command."""

import os
import sys
from typing import Annotated

import typer

from footwork._support import threads
from footwork._support.terminal import encodable, inert
from footwork.cli import (
    batch,
    cancel,
    chat,
    decide,
    delete,
    eval,
    export,
    fork,
    mcp,
    memory,
    models,
    replay,
    resume,
    run,
    runs,
    serve,
    show,
    teach,
    train,
    trust,
    worker,
)
from footwork.cli.doctor.command import doctor
from footwork.cli.output import INTERRUPTED, MISTAKE
from footwork.core.errors import FootworkError

app = typer.Typer(
    help="Turn Python functions into tools, and let a model use them until the task is done.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (run.run, chat.chat, runs.runs, show.show, decide.decide, resume.resume, cancel.cancel, fork.fork):
    app.command()(command)
for command in (teach.teach, train.train, replay.replay, export.export, delete.delete):
    app.command()(command)
app.command("eval")(eval.evaluate)
for command in (batch.batch, worker.worker, serve.serve, mcp.mcp, doctor):
    app.command()(command)
app.add_typer(models.app, name="models")
app.add_typer(memory.app, name="memory")
app.add_typer(trust.app, name="trust")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"footwork {version('footwork')}")
        raise typer.Exit


@app.callback()
def _footwork(
    version: Annotated[bool, typer.Option("--version", help="Show the version.", callback=_show_version)] = False,
) -> None:
    pass


def main() -> None:
    threads.interrupt_kills_native_code = True
    try:
        # On Windows the library would expand *, ~ and %NAME% in every word, the task included.
        app(prog_name="footwork", windows_expand_args=False)
    except FootworkError as error:
        print(encodable(inert(f"footwork: {error}"), sys.stderr), file=sys.stderr)
        sys.exit(MISTAKE)
    except SystemExit as leaving:
        if leaving.code == INTERRUPTED:
            # An orderly exit would wait for the engine to finish its batch, and for any thread a tool started.
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(INTERRUPTED)
        raise
