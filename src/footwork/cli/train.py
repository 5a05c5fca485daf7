"""`footwork train`: turn lessons into a model of the user's own."""

from dataclasses import asdict
from typing import Annotated, Any

import typer
from typer import Argument, Option

from footwork.cli import options as o
from footwork.cli.output import INTERRUPTED, output
from footwork.core.errors import SetupError
from footwork.models import load_model


def train(
    lessons: Annotated[str, Argument(help="A JSON Lines file of lessons.", show_default=False)],
    folder: Annotated[str, Option("--output", "-o", metavar="FOLDER", help="Where the model goes.")],
    tools: o.Tools = None,
    base: Annotated[
        str | None, Option("--model", "-m", metavar="BASE", help="OWNER/REPO or a folder. [default: SmolLM3-3B]")
    ] = None,
    instructions: Annotated[str | None, Option(help="Those that the model will be run with.")] = None,
    examples: Annotated[int | None, Option(min=1, help="Varied copies of lessons to train on. [default: 320]")] = None,
    teacher: Annotated[str | None, Option(metavar="MODEL", help="A large model, which writes more lessons.")] = None,
    count: Annotated[int | None, Option(min=1, help="How many the teacher writes. [default: 200]")] = None,
    base_url: Annotated[str | None, Option(help="The address of the teacher's server.")] = None,
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask before anything is sent to the teacher.")] = False,
    as_json: o.Json = False,
) -> None:
    """Train a local model on lessons. The same command goes on after an interruption."""
    from footwork import training

    if not teacher and (count or base_url):
        raise SetupError("--count and --base-url are for a teacher. Name one with --teacher MODEL.")
    with output() as out:
        flags = o.AgentFlags(tools=tools, instructions=instructions).filled()
        if not flags.tools:
            raise SetupError("Name the tools that the model will be run with, as in -t tools.py.")
        given = {"base": base, "instructions": flags.instructions, "examples": examples, "count": count}
        options: dict[str, Any] = {name: value for name, value in given.items() if value}
        if teacher:
            options["teacher"] = load_model(teacher, **o.ModelFlags(base_url=base_url).settings())
        try:
            trained = training.train(lessons, flags.load_tools(), folder, yes=yes, **options)
        except KeyboardInterrupt:
            out.trace.line("next", "run the same command again to go on from here")
            raise typer.Exit(INTERRUPTED) from None
        scores = trained.record.scores
        if as_json:
            out.json({"model": trained.model, "is_in_place": trained.is_in_place} | asdict(trained.record))
        else:
            out.text(
                f"Of {scores.set_aside} lessons set aside, it passed {scores.before} before and {scores.after} now."
            )
        if not trained.is_in_place:
            out.trace.line("kept", f"it is no better, so it was not put in {folder}. To try it: -m {trained.model}")
            raise typer.Exit(1)
        out.trace.line("warning", "an adapter can hold its lessons' data, so share it only as you would share them")
        out.trace.line("next", f"run it with -m {trained.model} and the same tools")
