"""The strategy for small models: plan first, then choose each move and write each call in short, separate passes."""

from footwork.strategies.steps.strategy import Steps

__all__ = ["Steps"]
