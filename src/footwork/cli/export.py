"""`footwork export`: write runs to a file."""

from pathlib import Path
from typing import Annotated, cast

import typer

from footwork.cli import options as o
from footwork.cli.output import output
from footwork.core.errors import SetupError
from footwork.runtime import lookup
from footwork.views import export as exporting


@o.with_flags
def export(
    names: Annotated[list[str], o.run_argument("Several runs make one chat line each.", "RUN...")],
    format: Annotated[
        str | None, typer.Option("--format", "-f", help="jsonl, markdown or chat. [default: jsonl]")
    ] = None,
    to: Annotated[Path | None, typer.Option("--output", "-o", help="A new file, in place of standard output.")] = None,
    *,
    flags: o.JournalFlags,
) -> None:
    """Write runs to a file. It is JSON Lines of events, Markdown, or OpenAI-style chat JSONL for fine-tuning."""
    format = {"md": "markdown", None: "markdown" if to and to.suffix == ".md" else "jsonl"}.get(format, format)
    if format == "jsonl" and len(names) > 1:
        raise SetupError("A file of events holds one run. Export one at a time, or use --format chat.")
    journal = flags.open_journal()
    text = "".join(
        exporting.export(lookup.load_for_display(journal, name), cast(exporting.Format, format)) for name in names
    )
    if not to:
        with output() as out:
            return out.file(text, is_json=format != "markdown")
    try:
        with to.open("x", encoding="utf-8", newline="\n") as file:
            file.write(text)
    except OSError as error:
        raise SetupError(f"Cannot write {to}: {error.strerror}. Choose another name.") from error
