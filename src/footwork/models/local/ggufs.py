"""Choosing among GGUF files by their names."""

import re
from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import Literal

from footwork.core.errors import SetupError

Quantisation = Literal["Q4_Q8", "Q4_0", "Q8_0", "F16"]
"""What the converter can write. `Q4_Q8` is Q4_0 for the matrices that bear it best, and Q8_0 for the rest."""

# The best trade of speed and quality on a CPU comes first.
_FOUR_BITS = ("q4_k_m", "q4_q8", "q4_0", "q4_k_s", "iq4", "q4", "mxfp4")
_PREFERENCE = (*_FOUR_BITS, "q5_k_m", "q5", "q6", "q8", "q3", "f16", "f32")
_NO_MODEL = r"mmproj|(^|/)(imatrix|mtp-|eagle3-|dflash-|dspark-)"
"""Image encoders, calibration data and draft heads."""
_PART = re.compile(r"-(\d{5})-of-(\d{5})(?=\.gguf$)")


def models(names: Collection[str]) -> list[str]:
    """The files among `names` that a model can be loaded from, best first. A split model counts once, if whole."""
    found = [
        name
        for name in names
        if name.lower().endswith(".gguf")
        and not re.search(_NO_MODEL, name.lower())
        and parts(name)[0] == name
        and all(part in names for part in parts(name))
    ]
    return sorted(found, key=lambda name: (_rank(name), len(name), name))


def choose(names: Collection[str], wanted: str = "") -> str | None:
    """The best model among `names`, or the one that `wanted` names in full or by its quantisation."""
    pattern = re.compile(rf"(^|[-_./]){re.escape(wanted)}(\.gguf)?$", re.IGNORECASE)
    candidates = models(names)
    if wanted in candidates:
        return wanted
    return next((name for name in candidates if not wanted or pattern.search(_PART.sub("", name))), None)


def choose_in(folder: Path, wanted: str = "") -> Path | None:
    names = {path.relative_to(folder).as_posix() for path in folder.rglob("*.gguf") if path.is_file()}
    return folder / name if (name := choose(names, wanted)) else None


def parts(name: str) -> list[str]:
    """Every file of the model that `name` belongs to. llama.cpp is given the first and finds the rest."""
    if not (split := _PART.search(name)):
        return [name]
    return [_PART.sub(f"-{part:05}-of-{split[2]}", name) for part in range(1, max(int(split[2]), 1) + 1)]


def require_gguf(path: Path) -> Path:
    """`path`, if it starts as a GGUF file does. The engine's own complaint would be far less clear."""
    with path.open("rb") as file:
        if file.read(4) != b"GGUF":
            raise SetupError(
                f"{path} is not a GGUF file. If it is a failed download or a Git LFS pointer, delete it and fetch "
                "it again. Otherwise give local: a .gguf file or a folder of safetensors."
            )
    return path


def architecture(path: Path) -> str:
    """Such as "qwen3"."""
    found = re.search(rb"general\.architecture\x08\0{3}(.)\0{7}", start := _start_of(path), re.DOTALL)
    return start[found.end() :][: found[1][0]].decode(errors="replace") if found else ""


def cache_bytes_per_token(path: Path) -> int:
    """What a token's keys and values take in 16 bits, or 0 if the model's layers are not all alike."""
    pairs = re.findall(rb"\.(\w+)\x04\0{3}(.{4})", _start_of(path), re.DOTALL)
    shape = Counter({name.decode(): int.from_bytes(value, "little") for name, value in pairs})
    head_size = shape["key_length"] or shape["embedding_length"] // max(shape["head_count"], 1)
    return shape["block_count"] * shape["head_count_kv"] * head_size * 2 * 2


def _start_of(path: Path) -> bytes:
    """The file's first settings. The library would take seconds to read them all, as the vocabulary is among them."""
    with path.open("rb") as file:
        return file.read(16384)


def _rank(name: str) -> int:
    return next((rank for rank, tag in enumerate(_PREFERENCE) if tag in name.lower()), len(_PREFERENCE))
