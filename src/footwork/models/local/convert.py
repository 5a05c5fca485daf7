"""From a Llama-architecture safetensors model to a quantised GGUF file, without torch."""

import asyncio
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Encoding
from numpy.typing import NDArray

from footwork.models.local import disk
from footwork.models.local.checkpoint import Tensor, Unconvertible, read_json, read_tensors
from footwork.models.local.ggufs import Quantisation
from footwork.models.local.llama import EMBEDDINGS, Llama
from footwork.models.local.progress import progress
from footwork.models.local.vocabulary import add_vocabulary

# Smaller models lose too much at four bits, and are fast enough at eight.
_PARAMETERS_FOR_FOUR_BITS = 500_000_000
# These hold over half of the weights, but cause only a quarter of the error that rounding to four bits brings.
_ROBUST = ("ffn_gate.weight", "ffn_up.weight")
# A few milliseconds of work, between which the event loop runs and a cancellation can arrive.
_VALUES_AT_A_TIME = 1 << 18


def check_convertible(source: Path) -> None:
    """Raise if the settings in `source` rule out a conversion. The weights need not be there."""
    with _trusting_settings():
        _describe(source)


async def convert(source: Path, folder: Path, name: str, quantisation: Quantisation | None = None) -> Path:
    """Convert the model in `source` to `folder/NAME-QUANTISATION.gguf`, unless that exists."""
    with _trusting_settings():
        model, writer = _describe(source)
        tensors, derived = model.rename(read_tensors(source)), model.derived_tensors()
    if quantisation is None:
        parameters = sum(tensor.values for tensor in tensors.values())
        quantisation = "Q4_Q8" if parameters >= _PARAMETERS_FOR_FOUR_BITS else "Q8_0"
    writer.add_name(name)
    writer.add_file_type(gguf.LlamaFileType["MOSTLY_Q4_0" if quantisation == "Q4_Q8" else f"MOSTLY_{quantisation}"])
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)

    # The header lists every tensor, in the order in which their values follow it.
    for key, values in derived.items():
        writer.add_tensor_info(key, values.shape, values.dtype, values.nbytes)
    encodings = {key: _encoding(key, tensor, quantisation) for key, tensor in tensors.items()}
    for key, tensor in tensors.items():
        writer.add_tensor_info(key, tensor.shape, np.dtype("f4"), _size(tensor, encodings[key]), encodings[key])

    target = folder / f"{name}-{quantisation}.gguf"
    async with disk.claim(target):
        if target.exists():
            return target
        disk.require_space(target, sum(_size(tensor, encodings[key]) for key, tensor in tensors.items()))
        draft = disk.unfinished(target)
        try:
            draft.write_bytes(await _header(writer))
            await _append_values(draft, f"Converting {name} to {quantisation}", model, derived, tensors, encodings)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    return target


@contextmanager
def _trusting_settings() -> Iterator[None]:
    """Lets the code inside index into the model's JSON files without checking each key."""
    try:
        yield
    except (LookupError, TypeError, AttributeError) as error:
        raise Unconvertible(f"its config or tokenizer has a missing or malformed entry ({error})") from error


def _describe(source: Path) -> tuple[Llama, gguf.GGUFWriter]:
    model = Llama(read_json(source / "config.json"))
    writer = gguf.GGUFWriter(None, model.architecture)
    model.add_settings(writer)
    add_vocabulary(writer, source, model.config)
    return model, writer


def _encoding(name: str, tensor: Tensor, quantisation: Quantisation) -> Encoding:
    if len(tensor.shape) == 1:
        return Encoding.F32
    if quantisation == "Q4_Q8":
        quantisation = "Q4_0" if name.endswith(_ROBUST) else "Q8_0"
    encoding = Encoding.Q8_0 if quantisation == "Q4_0" and name in EMBEDDINGS else Encoding[quantisation]
    block_values, _ = gguf.GGML_QUANT_SIZES[encoding]
    return encoding if tensor.shape[-1] % block_values == 0 else Encoding.F16


def _size(tensor: Tensor, encoding: Encoding) -> int:
    block_values, block_bytes = gguf.GGML_QUANT_SIZES[encoding]
    return tensor.values // block_values * block_bytes


async def _header(writer: gguf.GGUFWriter) -> bytes:
    """Packing a large vocabulary takes seconds and cannot be paused, so it gets a thread that exit will not await."""
    header: Future[bytes] = Future()
    header.set_running_or_notify_cancel()

    def pack() -> None:
        try:
            with TemporaryDirectory() as folder, closing(writer):
                writer.write_header_to_file(path := Path(folder, "header"))
                writer.write_kv_data_to_file()
                writer.write_ti_data_to_file()
                packed = path.read_bytes()
            header.set_result(packed)
        except Exception as error:
            header.set_exception(error)

    threading.Thread(target=pack, daemon=True).start()
    return await asyncio.wrap_future(header)


async def _append_values(
    path: Path,
    label: str,
    model: Llama,
    derived: dict[str, NDArray[np.float32]],
    tensors: dict[str, Tensor],
    encodings: dict[str, Encoding],
) -> None:
    """GGUFWriter takes whole tensors only, and an embedding matrix in float32 can be gigabytes."""
    total, done = sum(tensor.nbytes for tensor in tensors.values()), 0
    with path.open("ab") as file, progress(label, total) as report:

        def align() -> None:
            file.write(bytes(-file.tell() % gguf.GGUF_DEFAULT_ALIGNMENT))

        align()
        for values in derived.values():
            file.write(values.tobytes())
            align()
        for name, tensor in tensors.items():
            for piece in _encode(model, name, tensor, encodings[name]):
                file.write(piece.tobytes())
                await asyncio.sleep(0)
            align()
            report(done := done + tensor.nbytes)


def _encode(model: Llama, name: str, tensor: Tensor, encoding: Encoding) -> Iterator[NDArray[Any]]:
    values_per_head = tensor.values // tensor.shape[0] * model.head_size
    step = max(1, _VALUES_AT_A_TIME // values_per_head) * model.head_size
    for start in range(0, tensor.shape[0], step):
        yield gguf.quantize(model.reorder(name, tensor.rows(start, step)), encoding)
