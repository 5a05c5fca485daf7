"""The strategy for small models: the runtime keeps to a plan, and asks the model one narrow question at a time."""

from footwork.strategies.steps.strategy import Steps

__all__ = ["Steps"]
