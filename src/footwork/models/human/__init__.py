"""A person in the model's seat."""

from footwork.models.human.console import ask
from footwork.models.human.model import Human

__all__ = ["Human", "ask"]
