"""A low-rank change (LoRA; Hu et al. 2021) to the linear layers in a frozen model's upper layers."""

import hashlib
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from kee.errors import KeeError

_SCALE = 2.0
Arrays = Mapping[str, NDArray[Any]]
"""For each adapted layer, NAME.down (rank, inputs) and NAME.up (outputs, rank)."""


def layer_stack(model: Any) -> nn.ModuleList:
    stacks = [module for module in model.base_model.modules() if isinstance(module, nn.ModuleList)]
    if not stacks:
        raise KeeError(f"kee cannot find the layers of a {type(model).__name__}. Use a model like RoBERTa.")
    return max(stacks, key=len)


def fingerprint(model: Any) -> str:
    """Tells a backbone by its weights, so that an adapter knows its own under any name or folder."""
    sample = torch.cat([weight.detach().flatten()[:64] for weight in layer_stack(model).parameters()])
    return hashlib.sha256(sample.cpu().numpy().tobytes()).hexdigest()[:16]


def new_adapter(model: Any, rank: int, depth: float, seed: int) -> Arrays:
    """One that changes nothing yet, on the top `depth` of the layers."""
    random, stack = np.random.default_rng(seed), layer_stack(model)
    lowest = len(stack) - max(1, round(depth * len(stack)))
    arrays = {}
    for name, linear in stack.named_modules():
        if isinstance(linear, nn.Linear) and int(name.partition(".")[0]) >= lowest:
            bound = linear.in_features**-0.5
            arrays[f"{name}.down"] = random.uniform(-bound, bound, (rank, linear.in_features))
            arrays[f"{name}.up"] = np.zeros((linear.out_features, rank))
    return arrays


def merge(model: Any, arrays: Arrays) -> None:
    """Add the adapter to the weights, after which it costs nothing to run."""
    tensors = _tensors(arrays, torch.device("cpu"))
    for linear, down, up in _layers(model, tensors):
        linear.weight.data = torch.addmm(linear.weight.data, up, down, alpha=_SCALE)


def attach(model: Any, arrays: Arrays, device: torch.device) -> dict[str, Tensor]:
    """Run the adapter beside the frozen layers, and return its weights for training."""
    tensors = {name: tensor.requires_grad_() for name, tensor in _tensors(arrays, device).items()}
    for linear, down, up in _layers(model, tensors):
        linear.register_forward_hook(partial(_add_change, down, up))
    return tensors


def _add_change(down: Tensor, up: Tensor, _: nn.Module, inputs: tuple[Tensor], output: Tensor) -> Tensor:
    low = (inputs[0] @ down.T).flatten(0, -2)
    return torch.addmm(output.flatten(0, -2), low, up.T, alpha=_SCALE).view_as(output)


def _tensors(arrays: Arrays, device: torch.device) -> dict[str, Tensor]:
    return {name: torch.tensor(arrays[name], dtype=torch.float32, device=device) for name in sorted(arrays)}


def _layers(model: Any, tensors: Mapping[str, Tensor]) -> list[tuple[Any, Tensor, Tensor]]:
    stack = layer_stack(model)
    names = [name.removesuffix(".down") for name in tensors if name.endswith(".down")]
    return [(stack.get_submodule(name), tensors[f"{name}.down"], tensors[f"{name}.up"]) for name in names]
