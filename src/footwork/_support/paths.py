"""Where Footwork keeps its files."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    """The folder of things that cannot be made again, such as the journal."""
    return (
        Path(os.environ.get("FOOTWORK_HOME") or platformdirs.user_data_dir("footwork", False)).expanduser().absolute()
    )


def cache() -> Path:
    """The folder of models and prompt caches. It is safe to delete."""
    return (
        Path(os.environ.get("FOOTWORK_CACHE") or platformdirs.user_cache_dir("footwork", False)).expanduser().absolute()
    )
