"""A trained model's folder: an adapter for its base, and the record of its training."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from footwork.core.errors import SetupError
from footwork.core.model import Training
from footwork.models.local import ggufs

RECORD, CHECKPOINT = "training.json", "checkpoint.pt"


@dataclass(frozen=True)
class Scores:
    """Of the lessons that were set aside, how many were passed."""

    set_aside: int = 0
    before: int = 0
    after: int = 0


@dataclass(frozen=True)
class Record:
    """What `footwork train` made, and of what."""

    base: str
    """As it is written after `local:`."""
    adapter: str
    """The name of the adapter's file, beside the record."""
    training: Training
    lessons: int = 0
    """How many it was trained on."""
    scores: Scores = field(default_factory=Scores)


def read_record(folder: Path) -> Record | None:
    """None if `folder` holds no trained model."""
    file = folder / RECORD
    if not file.is_file():
        return None

    from pydantic import TypeAdapter

    try:
        return TypeAdapter(Record).validate_json(file.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise SetupError(f"{file} is damaged. Put back a copy of it, or delete it and train again.") from error


def write_record(record: Record, folder: Path) -> None:
    """In one step, so that the folder holds the old model or the new one whenever it is read."""
    draft = folder / f"{RECORD}.part"
    draft.write_text(json.dumps(asdict(record), ensure_ascii=False, indent=2) + "\n", "utf-8")
    draft.replace(folder / RECORD)


def file_of(record: Record, folder: Path) -> Path:
    file = folder / record.adapter
    if not file.is_file():
        raise SetupError(f"{folder} lacks its adapter, {record.adapter}. Copy the whole folder, or train again.")
    return ggufs.require_gguf(file)
