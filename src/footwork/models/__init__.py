"""Who can sit in the model's seat."""

from typing import TYPE_CHECKING

from footwork.models.names import load_model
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


__all__ = ["Human", "Scripted", "load_model"]
