"""Frozen linear layers in 8-bit integers, which an x86 CPU multiplies twice as fast as floats.

Transformers' activations have a few huge coordinates, which would round the rest to zero. So both factors
of a product are first turned by a Hadamard matrix, which spreads those out and leaves the product as it was.
Each token has its own scale, so its result does not depend on the rest of its batch.
"""

from functools import cached_property
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from kee.compiling import compiled
from kee.vectors import Floats

_MOST_MIXED = 64
# AVX2 adds two products in 16 bits, and 2 * 255 * 63 is the most that cannot overflow them.
_WEIGHT_LIMIT, _INPUT_LIMIT, _INPUT_ZERO = 63, 127, 128


@compiled(nogil=True, fastmath=True)
def _mix(row: Floats) -> None:
    """A Walsh-Hadamard transform, not scaled, among coordinates far enough apart to vectorise."""
    half, mixed = len(row), 1
    while half % 2 == 0 and mixed < _MOST_MIXED:
        half, mixed = half // 2, mixed * 2
        for start in range(0, len(row), 2 * half):
            low, high = row[start : start + half], row[start + half : start + 2 * half]
            for i in range(half):
                low[i], high[i] = low[i] + high[i], low[i] - high[i]


@compiled(nogil=True, fastmath=True)
def _quantise(rows: Floats, limit: int, zero: int) -> tuple[NDArray[np.uint8], Floats]:
    """Each mixed row as bytes, `zero` standing for 0, and the size of its step."""
    levels, steps = np.empty(rows.shape, np.uint8), np.empty(len(rows), np.float32)
    row = np.empty(rows.shape[1], np.float32)
    bits = row.view(np.int32)  # they order magnitudes as floats do, and their maximum vectorises
    largest = np.empty(1, np.int32)
    for r in range(len(rows)):
        for i in range(len(row)):
            row[i] = rows[r, i]
        _mix(row)
        top = np.int32(1 << 24)
        for i in range(len(row)):
            top = max(top, np.int32(bits[i] & 0x7FFFFFFF))
        largest[0] = top
        steps[r] = max(largest.view(np.float32)[0], 1e-30) / limit
        scale, shift = np.float32(1) / steps[r], np.float32(256.5 + zero)
        for i in range(len(row)):
            levels[r, i] = np.int32(row[i] * scale + shift) & 255
    return levels, steps


class _Int8Matrix:
    def __init__(self, weight: Tensor) -> None:
        levels, steps = _quantise(weight.contiguous().numpy(), _WEIGHT_LIMIT, 0)
        width = weight.shape[1]
        self._packed = torch.ops.onednn.qlinear_prepack(torch.from_numpy(levels.view(np.int8)), None)
        self._steps = torch.from_numpy(steps) / min(width & -width, _MOST_MIXED)
        self._zeros = torch.zeros(len(steps), dtype=torch.long)

    def apply(self, inputs: Tensor, bias: Tensor | None = None) -> Tensor:
        rows = inputs.detach().reshape(-1, inputs.shape[-1]).contiguous().numpy()
        levels, steps = map(torch.from_numpy, _quantise(rows, _INPUT_LIMIT, _INPUT_ZERO))
        operands = levels, 1.0, _INPUT_ZERO, self._packed, self._steps, self._zeros, None
        product: Tensor = torch.ops.onednn.qlinear_pointwise(*operands, 1.0, 0, torch.float32, "none", [], "")
        if bias is None:
            product *= steps[:, None]
        else:
            torch.addcmul(bias, product, steps[:, None], out=product)
        return product.view(*inputs.shape[:-1], -1)


class Int8Linear(nn.Module):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.bias = None if linear.bias is None else linear.bias.detach()
        self.forwards = _Int8Matrix(linear.weight.detach())

    def forward(self, inputs: Tensor) -> Tensor:
        return self.forwards.apply(inputs, self.bias)


class TrainableInt8Linear(Int8Linear):
    """Gradients pass through it to its input, so that adapters below it can be trained."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__(linear)
        self.weight = linear.weight.detach()

    @cached_property
    def backwards(self) -> _Int8Matrix:
        return _Int8Matrix(self.weight.T)

    def forward(self, inputs: Tensor) -> Tensor:
        return _Product.apply(inputs, self)  # type: ignore[no-any-return]


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, layer: TrainableInt8Linear) -> Tensor:
        ctx.layer = layer
        return layer.forwards.apply(inputs, layer.bias)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return ctx.layer.backwards.apply(gradient), None
