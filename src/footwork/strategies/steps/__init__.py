"""The strategy for small models: the model proposes each call, and Python sends back what it can prove wrong."""

from footwork.strategies.steps.strategy import Steps

__all__ = ["Steps"]
