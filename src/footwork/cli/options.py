"""The flags that several commands share."""

from typing import Annotated

from typer import Option

Model = Annotated[str, Option("--model", "-m", help="local[:REPO or PATH] or script:FILE.")]
Tools = Annotated[
    list[str] | None,
    Option(
        "--tools", "-t", help="A built-in's name, a Python file or a module. Repeat it for more. [default: built-ins]"
    ),
]
Strategy = Annotated[str, Option(help="auto, native, react or steps.")]
Instructions = Annotated[str, Option(help="Standing instructions for the model.", show_default=False)]
MaxSteps = Annotated[int, Option(help="Decisions before the model must answer.")]
MaxSeconds = Annotated[float | None, Option(help="Working time before the run stops.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
