"""`footwork chat`: hold a conversation."""

import contextlib
import difflib
import functools
import sys
from collections.abc import Callable
from dataclasses import replace

import typer

from footwork._support.threads import meanwhile, wait_for
from footwork.agent import Agent
from footwork.cli import agents, teach
from footwork.cli import options as o
from footwork.cli.default_tools import default_tools
from footwork.cli.output import INTERRUPTED, Output, output
from footwork.cli.session import Session
from footwork.core.errors import SetupError
from footwork.core.events import Status
from footwork.core.notation import signature
from footwork.core.text import shorten
from footwork.run import Run
from footwork.runtime import attachments, forks, lookup
from footwork.runtime.asking import read_line

HELP = """\
/new          start afresh, with nothing remembered
/attach FILE  send a picture or a document with the next task
/tools        list the tools
/model NAME   go on with another model, or with no name show which it is
/fork [STEP]  take the last turn's last step yourself, or the one numbered STEP, and let the model go on
/teach [FILE] keep the last turn as a lesson
/exit         leave"""
_LEAVING = ("exit", "quit", "/exit", "/quit", "退出")


@o.with_flags
def chat(after: o.After = None, yes: o.Yes = False, strict: o.Strict = False, *, flags: o.RunFlags) -> None:
    """Hold a conversation, one task a line. `--after last` picks up the latest, with its model and tools."""
    with output() as out:
        talk = _Chat(out, Session(out, yes=yes, strict=strict, again=flags.again()), flags, after)
        try:
            while not talk.is_waiting:
                with meanwhile(talk.prepare()):
                    if (line := read_line("you> ")) is None or line.strip() in _LEAVING:
                        break
                    if line.strip() and not talk.obey(line):
                        talk.take_turn(line)
        except KeyboardInterrupt:
            raise typer.Exit(INTERRUPTED) from None
        if talk.last_run:
            out.trace.line("next", f"footwork chat --after {talk.last_run}{flags.again()}")
    raise typer.Exit(not talk.all_done)


class _Chat:
    def __init__(self, out: Output, session: Session, flags: o.RunFlags, after: str | None) -> None:
        self._out, self._session, self._given = out, session, flags
        self._earlier = lookup.load(flags.open_journal(), after) if after else None
        self._flags = agents.completed_flags(flags, self._earlier, out)
        self._model = agents.model_of(self._flags, self._earlier)
        self._tasks_with_files = ""
        self._agent = self._new_agent()
        self.last_run = self._earlier.run_id if self._earlier else None
        self._attached: list[tuple[str, bytes]] = []
        self.all_done, self.is_waiting = True, False

    async def prepare(self) -> None:
        """Get a local model ready while the user types. A download would write over the prompt, so it waits."""
        if sys.stdin.isatty() and getattr(self._model, "is_on_disk", False):
            await self._agent.prepare(self.last_run)

    def take_turn(self, task: str) -> None:
        tasks = f"{self._tasks_with_files}\n{task}"
        if self._flags.tools is None and default_tools(tasks) != default_tools(self._tasks_with_files):
            self._tasks_with_files = tasks
            self._agent = self._new_agent()
        files, self._attached = self._attached, []
        try:
            self._see_through(functools.partial(self._agent.run, task, after=self.last_run, attachments=files))
        except SetupError as error:
            if not files:
                raise
            self._out.trace.line("error", str(error))  # One bad file does not end the chat.

    def _see_through(self, begin: Callable[[], Run]) -> None:
        self._session.run_id = ""
        with contextlib.suppress(KeyboardInterrupt if sys.stdin.isatty() else ()):  # type: ignore[arg-type]
            self._session.see_through(self._agent, begin)
        self.last_run = self._session.run_id or self.last_run
        latest = self._agent.get(self.last_run) if self.last_run else None
        self.all_done &= latest is not None and self._session.succeeded(latest)
        self.is_waiting = bool(latest and latest.status is Status.WAITING)

    def obey(self, line: str) -> bool:
        """Returns whether `line` is a command. One that begins with a path, such as /tmp/a.csv, is a task."""
        commands: dict[str, Callable[[str], None]] = {
            "/help": lambda _: self._out.text(HELP),
            "/new": self._start_afresh,
            "/attach": self._attach,
            "/tools": self._list_tools,
            "/model": self._change_model,
            "/fork": self._fork,
            "/teach": self._teach,
        }
        word, _, rest = line.strip().partition(" ")
        is_meant = not rest or difflib.get_close_matches(word, commands, cutoff=0.75)
        if not (word[0] == "/" and word[1:].isalpha() and is_meant):
            return False
        try:
            if word not in commands:
                raise SetupError(f"There is no command {word}. /help lists them.")
            commands[word](rest.strip())
        except SetupError as error:
            self._out.trace.line("error", str(error))
        return True

    def _new_agent(self) -> Agent:
        return agents.for_new_run(self._model, self._flags, self._session, self._earlier, self._tasks_with_files)

    def _start_afresh(self, _: str) -> None:
        self.last_run, self._tasks_with_files = None, ""
        self._agent = self._new_agent()
        self._out.trace.line("note", "a new conversation begins")

    def _attach(self, path: str) -> None:
        """A terminal puts quotes around a file that is dropped on it."""
        self._attached += attachments.loaded([path.strip("'\"")])
        self._out.trace.line("attached", f"{self._attached[-1][0]}, for the next task")

    def _list_tools(self, _: str) -> None:
        lines = [f"{signature(spec)}: {shorten(spec.description, 80)}" for spec in self._agent.setup.tools]
        self._out.text("\n".join(lines) or "There are no tools. Name some with -t.")

    def _change_model(self, name: str) -> None:
        if name:
            # An address that was given for one model must not be sent another's key.
            own = o.RunFlags(journal=self._given.journal, model=name).filled()
            model = agents.model_of(own, None)
            wait_for(model.open)
            self._model, self._flags = model, replace(self._flags, model=name, strategy=own.strategy)
            self._agent = self._new_agent()
        self._out.trace.line("model", self._model.name)

    def _fork(self, step: str) -> None:
        """The conversation goes on from the fork, and no longer holds what the turn did from that step on."""
        if not self.last_run:
            raise SetupError("There is no turn to fork yet.")
        if step and not step.isdecimal():
            raise SetupError("Give the number of a step, as in /fork 2. `footwork show last` numbers them.")
        origin = self._agent.get(self.last_run).state
        at = int(step) if step else forks.last_step(origin)
        self._out.trace.resume(forks.prefix(origin, at).events)
        self._see_through(functools.partial(self._agent.fork, origin.run_id, at, "human"))

    def _teach(self, file: str) -> None:
        if not self.last_run:
            raise SetupError("There is no turn to teach yet.")
        flags = replace(self._flags, lessons=file or self._flags.lessons or teach.USUAL_FILE)
        agent = agents.for_new_run(self._model, flags, self._session, self._earlier, self._tasks_with_files)
        teach.show(agent.teach(self.last_run), flags.lessons or "", self._out)
        self._flags, self._agent = flags, agent
