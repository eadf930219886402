"""Where a backbone's linear layers run, and in what precision."""

import platform
from collections.abc import Callable

import torch
from torch import nn

from kee.errors import KeeError

Prepare = Callable[[str, nn.Linear], nn.Module]
"""From a layer's name and its floats to what runs in its place."""


def preparer(precision: str, device: torch.device, keep_floats: bool) -> Prepare:
    """`keep_floats` is for fitting, and for transformers' models, some of which look at their weights."""
    possible = device.type == "cpu" and platform.machine().lower() in ("x86_64", "amd64")
    if precision == "int8" and not possible:
        raise KeeError("int8 needs an x86 CPU. Use --precision float32.")
    if precision == "float32" or not possible:
        return lambda _, linear: linear.to(device)

    from kee.solvers.backbones.int8 import Int8Linear, TrainableInt8Linear

    kind = TrainableInt8Linear if keep_floats else Int8Linear
    return lambda _, linear: kind(linear)
