"""A script that says it is a small model, and so goes through the guard."""

from dataclasses import replace

from footwork.models import Scripted


class Small(Scripted):
    async def open(self):
        return replace(await super().open(), small=True)
