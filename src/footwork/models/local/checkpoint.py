"""Reading a model in the Hugging Face layout: JSON settings beside safetensors files."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from footwork.core.errors import SetupError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

INDEX = "model.safetensors.index.json"
SETTINGS = ("config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja", INDEX)
"""Every file but the weights that a conversion reads."""

_BYTES_PER_VALUE = {"BF16": 2, "F16": 2, "F32": 4}
_LONGEST_HEADER = 100_000_000  # The format's own limit.


class Unconvertible(SetupError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"This model cannot be converted: {cause}. Use a GGUF of it: local:OWNER/REPO or local:PATH.")


class Damaged(SetupError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is missing, cut short or damaged. Download it again (with Git, run `git lfs pull`).")


@dataclass(frozen=True)
class Tensor:
    """Where a tensor's values are. They are read a few rows at a time, so a model of any size takes little memory."""

    file: Path
    offset: int
    dtype: str
    shape: tuple[int, ...]

    @property
    def values(self) -> int:
        return math.prod(self.shape)

    @property
    def nbytes(self) -> int:
        return self.values * _BYTES_PER_VALUE[self.dtype]

    def rows(self, start: int, count: int) -> "NDArray[np.float32]":
        import numpy as np

        row_bytes = self.nbytes // self.shape[0]
        with self.file.open("rb") as file:
            file.seek(self.offset + start * row_bytes)
            raw = file.read(min(count, self.shape[0] - start) * row_bytes)
        if self.dtype == "BF16":  # numpy has no bfloat16, which is the upper half of a float32.
            values = (np.frombuffer(raw, "<u2").astype(np.uint32) << np.uint32(16)).view(np.float32)
        else:
            values = np.frombuffer(raw, "<f2" if self.dtype == "F16" else "<f4").astype(np.float32)
        return values.reshape(-1, *self.shape[1:])


def read_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise Damaged(path) from error
    if not isinstance(content, dict):
        raise Damaged(path)
    return content


def shard_names(folder: Path) -> list[str]:
    """The files that hold the weights, whether or not they are there yet."""
    if (folder / INDEX).is_file():
        return sorted(set(read_json(folder / INDEX).get("weight_map", {}).values()))
    return ["model.safetensors"]


def is_complete(folder: Path) -> bool:
    required = ["config.json", "tokenizer.json", "tokenizer_config.json", *shard_names(folder)]
    return all((folder / name).is_file() for name in required)


def read_tensors(folder: Path, skip: tuple[str, ...] = ()) -> dict[str, Tensor]:
    return {name: tensor for shard in shard_names(folder) for name, tensor in _read_shard(folder / shard, skip).items()}


def _read_shard(path: Path, skip: tuple[str, ...]) -> dict[str, Tensor]:
    try:
        with path.open("rb") as file:
            length = int.from_bytes(file.read(8), "little")
            header = json.loads(file.read(length) if length <= _LONGEST_HEADER else b"")
        tensors = {
            name: Tensor(path, 8 + length + entry["data_offsets"][0], entry["dtype"], tuple(entry["shape"]))
            for name, entry in header.items()
            if name not in ("__metadata__", *skip)
        }
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise Damaged(path) from error
    for name, tensor in tensors.items():
        if tensor.dtype not in _BYTES_PER_VALUE:
            raise Unconvertible(f"{name} holds {tensor.dtype} values, and only BF16, F16 and F32 are read")
        if tensor.offset + tensor.nbytes > path.stat().st_size:
            raise Damaged(path)
    return tensors
