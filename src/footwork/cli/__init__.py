"""The `footwork` command."""

import os
import sys

import typer

from footwork import threads
from footwork.cli import evaluating, records, running
from footwork.cli.output import INTERRUPTED, MISTAKE
from footwork.core.errors import FootworkError
from footwork.terminal import encodable, inert

app = typer.Typer(
    help="Turn Python functions into tools, and let a model use them until the task is done.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (running.run, running.chat, records.runs, records.show, records.decide, running.resume):
    app.command()(command)
for command in (records.cancel, running.fork, records.replay, records.export, records.delete):
    app.command()(command)
app.command("eval")(evaluating.evaluate)


def main() -> None:
    threads.interrupt_kills_native_code = True
    try:
        app(prog_name="footwork")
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
