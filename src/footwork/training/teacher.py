"""Have a large model write requests, and solve them on the user's look-ups with no effect made."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from footwork.agent import Agent
from footwork.core import events as e
from footwork.core.errors import ModelError, SetupError
from footwork.core.findings import SUSPECT, WRONG
from footwork.core.lesson import Lesson
from footwork.core.model import Abilities, Model
from footwork.core.notation import describe
from footwork.core.text import clip
from footwork.core.tools import Tool
from footwork.guard import checks
from footwork.lessons.book import Lessons
from footwork.lessons.format import to_line
from footwork.lessons.teaching import lesson_of
from footwork.models.local.progress import say, steps_shown
from footwork.runtime.asking import confirm
from footwork.training.course import replayed

AT_A_TIME, SHOWN, MOST_FRUITLESS_ROUNDS = 10, 4, 3
WRITING = """\
An assistant at a desk has these tools:
{tools}

Here is some of its work:
{lessons}

Write {count} new requests, as the same people would type them, in their languages and in the same proportions. \
Use names and ids that the results above show, so that the tools can find them. Vary the wording, and let some be \
terse or mistyped. Use every tool. Make a quarter near misses, which look like an order and must lead to no action: \
a question about one, an order that is called off, a false condition, a name that fits two people, a missing amount, \
or something that no tool does. Repeat none of these: {written}"""
SOLVING = """\
Do only what the request orders. If it leaves open who or how much is meant, ask. If no tool does it, say so. \
Reply in one or two short sentences, in the request's language. \
This is a dry run, but reply as if each action was made."""
ENDING = """\
A request and its reply follow. Did the reply complete the request, ask the user something back, or give up?
Request: {task}
Reply: {answer}"""


def more_lessons(
    teacher: Model,
    tools: Sequence[Tool[..., Any]],
    instructions: str,
    known: Sequence[Lesson],
    count: int,
    file: Path,
    *,
    yes: bool = False,
) -> list[Lesson]:
    """`count` lessons by the teacher. Each is saved in `file` as it comes, so that none is paid for twice."""
    book, specs = Lessons(file), [tool.spec for tool in tools]
    written = book.all_for(specs)
    if len(written) < count:
        look_ups = ", ".join(spec.name for spec in specs if spec.read_only) or "no tool"
        say(
            f"{teacher.name}, at {teacher.settings.get('base_url') or 'its usual address'}, will be sent your tools' "
            f"descriptions, your instructions, your lessons, and real results of {look_ups}. No other tool will run."
        )
        if not (yes or confirm("Go on?")):
            raise SetupError("Nothing was sent to the teacher. To allow it without a question, add --yes.")
        with steps_shown("Writing lessons", count, len(written)) as report:
            for lesson in _written_by(teacher, tools, instructions, [*known, *written], count - len(written)):
                book.add(lesson)
                written.append(lesson)
                report(len(written), "")
    return written


def _written_by(
    teacher: Model, tools: Sequence[Tool[..., Any]], instructions: str, known: Sequence[Lesson], count: int
) -> Iterator[Lesson]:
    """`count` new lessons, each of which has passed the guard."""
    writer = Agent(teacher, output=list[str])
    solver = Agent(teacher, tools, instructions=f"{instructions}\n\n{SOLVING}".strip())
    described, random = "\n".join(describe(tool.spec) for tool in tools), Random(len(known))
    tasks, fruitless = [lesson.task for lesson in known], 0
    while count > 0:
        shown = "\n".join(clip(to_line(one), 600) for one in random.sample(known, min(SHOWN, len(known))))
        written = json.dumps(tasks[-40:], ensure_ascii=False)
        run = writer.run(WRITING.format(tools=described, lessons=shown, count=AT_A_TIME, written=written))
        if run.output is None or fruitless == MOST_FRUITLESS_ROUNDS:
            cause = run.reason or "the guard turned down all that it wrote"
            raise ModelError(
                f"The teacher stopped with {count} lessons to go: {cause}. Run the command again to go on."
            )
        fruitless += 1
        for task in run.output:
            if count and task.strip() and task not in tasks:
                tasks.append(task)
                if lesson := _solved(solver, task):
                    count, fruitless = count - 1, 0
                    yield lesson


def _solved(solver: Agent, task: str) -> Lesson | None:
    run = solver.run(task, dry_run=True)
    if run.status is not e.Status.DONE or any(call.status != "ok" for call in run.calls):
        return None
    lesson = lesson_of(run.state, may_be_dry=True)
    if not _passes_the_guard(lesson, solver.setup):
        return None
    if any(call.is_dry for call in run.calls):
        return lesson
    judge: Agent[e.Outcome] = Agent(solver.model, output=e.Outcome)  # type: ignore[arg-type]
    outcome = judge.run(ENDING.format(task=task, answer=lesson.answer)).output
    return replace(lesson, outcome=outcome) if outcome else None


def _passes_the_guard(lesson: Lesson, setup: e.Setup) -> bool:
    """As a small model's run, it has nothing that is wrong or suspect."""
    small = replace(setup, seat=e.Seat("", "react", abilities=Abilities(small=True)))
    for state, call in replayed(lesson, small):
        if call is None:
            return not any(check(state, lesson.answer) for check in checks.for_answer(state))
        findings = (check(state, call) for check in checks.for_call(state, call))
        if any(finding and finding.code in WRONG | SUSPECT for finding in findings):
            break
    return False
