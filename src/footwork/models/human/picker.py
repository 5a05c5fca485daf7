"""Write a call for a person who would rather pick a tool and be asked for each argument."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from footwork.core.arguments import BadArguments, Schema, alternatives, coerce
from footwork.core.text import as_json, shorten
from footwork.core.tools import ToolSpec
from footwork.models.human.console import Console
from footwork.models.human.syntax import options
from footwork.reading import read_value
from footwork.reading.names import Names

BACK = "/back"


class _WentBack(Exception):
    pass


@dataclass(frozen=True)
class Picker:
    console: Console
    show: Callable[[str], None]
    tools: Sequence[ToolSpec]

    async def reply(self, choice: str = "") -> str | None:
        """The reply in ReAct form, or None if the person went back to typing it. `choice` is a name or a number."""
        try:
            if not (tool := await self._tool(choice)):
                return f"Final Answer: {await self._something('Final Answer: ')}"
            arguments: dict[str, Any] = {}
            for name in tool.properties:
                arguments |= await self._argument(tool, name)
        except _WentBack:
            return None
        return f"Action: {tool.name}\nAction Input: {as_json(arguments)}"

    async def _tool(self, choice: str) -> ToolSpec | None:
        """None stands for the final answer."""
        names, numbered = Names(self.tools), {str(number): spec for number, spec in enumerate(self.tools, 1)}
        if not choice:
            menu = [f"{at:>3}  {spec.name}  {shorten(spec.description, 60)}".rstrip() for at, spec in numbered.items()]
            self.show("\n".join([*menu, "  0  Give the final answer"]))
        while not (tool := numbered.get(choice) or names.find(choice)):
            if choice == "0" or names.means_finish(choice):
                return None
            if choice:
                self.show(names.unknown(choice).hint)
            choice = await self._something(f"Number or name, or {BACK}: ", [spec.name for spec in self.tools])
        return tool

    async def _argument(self, tool: ToolSpec, name: str) -> dict[str, Any]:
        """The argument under its name, or nothing if it is left to its default."""
        schema, is_required = tool.properties[name], name in tool.required
        choices = [one if isinstance(one, str) else as_json(one) for one in options(schema)]
        types = [str(form["type"]) for form in alternatives(schema) if "type" in form]
        default = f", Enter for {as_json(schema['default'])}" if "default" in schema else ", optional"
        question = f"{name} ({' | '.join(choices or types) or 'any'}{'' if is_required else default}): "
        if description := schema.get("description"):
            self.show(f"{name}: {description}")
        while True:
            typed = await self._line(question, choices)
            if not typed and not is_required:
                return {}
            try:
                given = {name: _value(typed, schema)} if typed else {}
                return coerce({"properties": {name: schema}, "required": [name]}, given)[0]
            except BadArguments as error:
                self.show(f"{error}.")

    async def _something(self, question: str, choices: Sequence[str] = ()) -> str:
        while not (typed := await self._line(question, choices)):
            pass
        return typed

    async def _line(self, question: str, choices: Sequence[str]) -> str:
        if (typed := (await self.console.line(question, choices)).strip()) == BACK:
            raise _WentBack
        return typed


def _value(typed: str, schema: Schema) -> Any:
    """Text stays as it was typed wherever text will do. A pair of quotes is the way to give an empty one."""
    if typed == '""':
        return ""
    if not any(form.get("type") == "string" for form in alternatives(schema)):
        with contextlib.suppress(ValueError):
            return read_value(typed)
    return typed
