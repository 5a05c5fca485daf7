"""Frozen layers in eight bits. They take a quarter of the memory, and a CPU with VNNI multiplies them faster too."""

import functools
import time
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

Multiply = Callable[[Tensor, Tensor], Tensor]
"""Floats times a matrix of 8-bit integers."""
EXACT_SHARE = 64
"""One column in this many, the largest, is not rounded."""
ROWS_AT_A_TIME = 256


def float_type() -> torch.dtype:
    """The type of the activations. Where the CPU has instructions for bfloat16, it is several times faster."""
    return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32


class Int8Linear(nn.Linear):
    """Stands in for a linear layer that is not trained. Gradients pass through it."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__(layer.in_features, layer.out_features, bias=False, device="meta")
        self.integers = torch.empty(layer.weight.shape, dtype=torch.int8)
        self.scales = torch.empty(layer.out_features, 1, dtype=float_type())
        for start in range(0, layer.out_features, ROWS_AT_A_TIME):
            rows = slice(start, start + ROWS_AT_A_TIME)
            weights = layer.weight.detach()[rows].float()
            self.scales[rows] = _scales(weights.abs())
            self.integers[rows] = (weights / self.scales[rows]).round_()
        self.weight = nn.Parameter(torch.empty(0), requires_grad=False)  # PEFT takes its device and type from this.

    def forward(self, input: Tensor) -> Tensor:
        output: Tensor = _Product.apply(input.flatten(0, -2).to(self.scales.dtype), self.integers, self.scales.T)
        return output.unflatten(0, input.shape[:-1])


class _Product(torch.autograd.Function):
    """Unlike a plain product, it keeps neither its input nor a copy of the weights for the backward pass."""

    @staticmethod
    def forward(context: Any, input: Tensor, integers: Tensor, scales: Tensor) -> Tensor:
        context.weights = integers, scales
        return fastest()[0](input, integers.T).mul_(scales)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        integers, scales = context.weights
        return fastest()[0](gradient * scales, integers), None, None


def shrink(model: nn.Module) -> None:
    """Put the model's linear layers in eight bits, and the rest in `float_type`."""
    for parent in [one for one in model.modules() if not isinstance(one, nn.Linear)]:
        for name in [name for name, child in parent.named_children() if isinstance(child, nn.Linear)]:
            setattr(parent, name, Int8Linear(getattr(parent, name)))
    embeddings = model.get_input_embeddings()
    embeddings.register_forward_hook(lambda _layer, _input, output: output.to(float_type()))
    for weight in model.parameters():  # Each is copied, to let go of the mapped file. The embeddings stay in 16 bits.
        weight.data = weight.data.to(weight.dtype if weight is embeddings.weight else float_type(), copy=True)


@functools.cache
def fastest() -> tuple[Multiply, float]:
    """The faster way to multiply on this CPU, and its operations a second."""
    rows, inputs, outputs = 128, 2048, 8192  # As in a real layer, the weights are too many for the CPU's cache.
    floats, integers = torch.ones(rows, inputs, dtype=float_type()), torch.ones(inputs, outputs, dtype=torch.int8)

    def seconds(multiply: Multiply) -> float:
        start = time.perf_counter()
        multiply(floats, integers)
        return time.perf_counter() - start

    times = {way: min(seconds(way) for _ in range(5)) for way in (in_integers, in_floats)}
    best = min(times, key=times.__getitem__)
    return best, 2 * rows * inputs * outputs / times[best]


def in_floats(floats: Tensor, integers: Tensor) -> Tensor:
    return floats @ integers.to(floats.dtype)


def in_integers(floats: Tensor, integers: Tensor) -> Tensor:
    """A language model's activations have a few huge columns, which would round all the others to zero."""
    work = floats.abs()
    largest = work.amax(0).topk(floats.shape[1] // EXACT_SHARE + 1, sorted=False).indices
    scales = _scales(work.index_fill_(1, largest, 0))
    rounded = torch.div(floats, scales, out=work).index_fill_(1, largest, 0).round_().to(torch.int8)
    product = torch._int_mm(rounded, integers).to(floats.dtype).mul_(scales)
    return product.addmm_(floats[:, largest], _rows(integers, largest).to(floats.dtype))


def _rows(matrix: Tensor, places: Tensor) -> Tensor:
    """`matrix[places]`, which would be slow for a matrix that is a transposed view."""
    if matrix.is_contiguous():
        return matrix.index_select(0, places)
    return matrix.T.gather(1, places.expand(matrix.shape[1], -1)).T


def _scales(magnitudes: Tensor) -> Tensor:
    """For each row, what the integer 1 stands for. It leaves room for the error of bfloat16, lest 127 overflow."""
    return magnitudes.amax(1, keepdim=True).clamp_min_(1e-20) / 126
