"""Turn lessons into an adapter for a local model."""

from footwork.training.pipeline import Trained, train

__all__ = ["Trained", "train"]
