"""Who can sit in the model's seat."""

from footwork.models.names import load_model
from footwork.models.scripted import Scripted

__all__ = ["Scripted", "load_model"]
