"""Model providers: local, Ollama, OpenAI, a person, a script. And the types that a provider of your own needs."""

from typing import TYPE_CHECKING

from footwork.core.model import Abilities, Delta, Image, Message, Model, NativeCall, Progress, Reply, Request, Usage
from footwork.models.names import load_model
from footwork.models.remote_human import RemoteHuman
from footwork.models.scripted import Scripted

if TYPE_CHECKING:
    from footwork.models.human import Human
else:

    def __getattr__(name: str) -> type:
        # Human brings the reader's patterns with it, which start-up should not have to compile.
        if name != "Human":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from footwork.models.human import Human

        return Human


__all__ = [
    "Abilities",
    "Delta",
    "Human",
    "Image",
    "Message",
    "Model",
    "NativeCall",
    "Progress",
    "RemoteHuman",
    "Reply",
    "Request",
    "Scripted",
    "Usage",
    "load_model",
]
