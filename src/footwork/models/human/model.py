"""A model that is a person: show them the prompt, and ask until their reply can be used."""

from collections.abc import Callable

from footwork._support.terminal import inert
from footwork.core.errors import ModelError, SetupError
from footwork.core.model import Abilities, Delta, Model, Reply, Request
from footwork.models.human import screen
from footwork.models.human.console import Console, alone_at, standard_console
from footwork.models.human.lines import Function
from footwork.models.human.picker import Picker
from footwork.models.human.syntax import is_command, slip
from footwork.reading import read

HELP = """\
Call a tool:   Action: its name
               Action Input: a JSON object, or the bare value of its one parameter
Finish:        Final Answer: your answer
A blank line sends the reply. On a terminal, Tab completes, Up recalls, and Alt+Enter adds a blank line.
/pick [TOOL]   choose a tool and be asked for each argument
/prompt        see the whole prompt again
Ctrl-C cancels the run and Ctrl-D leaves it. Either way it can be resumed."""
_YES, _NO = {"y", "yes", "是", "是的", "对"}, {"n", "no", "否", "不", "不是"}


class Human(Model):
    """A person at the terminal, who reads each prompt and types the model's reply.

    `input` and `output` replace the terminal. They are called like the built-in `input` and `print`.
    """

    name = "human"

    def __init__(
        self, input: Callable[..., str | None] | None = None, output: Callable[[str], object] | None = None
    ) -> None:
        if not all(function is None or callable(function) for function in (input, output)):
            raise SetupError("Human's input and output are functions, such as Human(input=input, output=print).")
        self._console, self._output = Function(input) if input else None, output
        self._seen: Request | None = None

    async def open(self) -> Abilities:
        return Abilities(person=True, serial=True, in_process=True)

    async def reply(self, request: Request, emit: Callable[[Delta], None]) -> Reply:
        wants_decision = bool(request.tools) and not request.schema
        async with alone_at(self._console or standard_console()) as console:
            self._show(screen.prompt(request, self._seen))
            self._seen = request
            self._show(screen.rule("your reply: a blank line sends it" + "; /pick, /help" * wants_decision))
            try:
                return Reply(await (self._decision(console, request) if wants_decision else console.reply(())))
            except EOFError:
                raise ModelError("The input ended before a reply was given. Resume the run to go on.") from None

    async def _decision(self, console: Console, request: Request) -> str:
        """Calls or an answer. Slips are mended here, so that the run never hears of them."""
        begun = ""
        while True:
            text, begun = await console.reply(request.tools, begun), ""
            if is_command(text, request.tools) and not (text := await self._obey(text, console, request) or ""):
                continue
            reading = read(text, request.tools)
            if hint := slip(reading, request.tools):
                self._show(f"{hint} Try again.")
            elif reading.calls or reading.labelled:
                return text
            elif (said := await _confirmation(console)).casefold() in _YES:
                return f"Final Answer: {reading.answer}"
            elif said.casefold() in _NO:
                self._show("Then write `Action:` and a tool's name, or type /pick.")
            else:  # They have gone straight on to the reply that they meant.
                begun = said

    async def _obey(self, text: str, console: Console, request: Request) -> str | None:
        """Carry out a command, and return the reply that it wrote, if any."""
        command, *words = text.split()
        if command == "/pick":
            return await Picker(console, self._show, request.tools).reply(*words)
        self._show(screen.prompt(request) if command == "/prompt" else HELP)
        return None

    def _show(self, text: str) -> None:
        if self._output:
            self._output(inert(text))
        else:
            screen.write(text)


async def _confirmation(console: Console) -> str:
    while not (said := (await console.line("That has no label. Is it your final answer? [y/n] ")).strip()):
        pass
    return said
