"""A low-rank change (LoRA; Hu et al. 2021) to the linear layers in a frozen model's upper layers."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

_SCALE = 2.0
Arrays = Mapping[str, NDArray[Any]]
"""For each adapted layer, NAME.down (rank, inputs) and NAME.up (outputs, rank)."""


def new_adapter(linears: Mapping[str, Any], rank: int, depth: float, seed: int) -> Arrays:
    """One that changes nothing yet, on the top `depth` of the layers."""
    random, layers = np.random.default_rng(seed), {name: int(name.partition(".")[0]) for name in linears}
    count = max(layers.values()) + 1
    arrays = {}
    for name, linear in linears.items():
        if layers[name] >= count - max(1, round(depth * count)):
            outputs, inputs = linear.weight.shape
            arrays[f"{name}.down"] = random.uniform(-(inputs**-0.5), inputs**-0.5, (rank, inputs))
            arrays[f"{name}.up"] = np.zeros((outputs, rank))
    return arrays


def merge(arrays: Arrays, name: str, linear: nn.Linear) -> None:
    """Add the adapter's part to the layer of that name, after which it costs nothing to run."""
    if f"{name}.up" in arrays:
        up, down = (torch.tensor(arrays[f"{name}.{half}"], dtype=torch.float32) for half in ("up", "down"))
        linear.weight.data = torch.addmm(linear.weight.data, up, down, alpha=_SCALE)


def attach(linears: Mapping[str, nn.Module], arrays: Arrays, device: torch.device) -> dict[str, Tensor]:
    """Run the adapter beside the frozen layers, and return its weights for training."""
    tensors = {
        name: torch.tensor(arrays[name], dtype=torch.float32, device=device, requires_grad=True)
        for name in sorted(arrays)
    }
    for name, linear in linears.items():
        if f"{name}.up" in tensors:
            linear.register_forward_hook(partial(_add_change, tensors[f"{name}.down"], tensors[f"{name}.up"]))
    return tensors


def _add_change(down: Tensor, up: Tensor, _: nn.Module, inputs: tuple[Tensor], output: Tensor) -> Tensor:
    low = (inputs[0] @ down.T).flatten(0, -2)
    return torch.addmm(output.flatten(0, -2), low, up.T, alpha=_SCALE).view_as(output)
