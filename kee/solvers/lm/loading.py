"""From a backbone's name to a model that is ready to score."""

from typing import Any

import torch
from transformers import AutoModelForMaskedLM

from kee.progress import Progress
from kee.solvers.backbones import backbone_folder, load_backbone, uses_int8
from kee.solvers.lm.adapter import layer_stack
from kee.solvers.lm.cloze import MaskedModel


def load_masked(backbone: str, progress: Progress) -> tuple[Any, Any]:
    folder = backbone_folder(backbone, progress, instead="salience, ussm, nkam or combined, which need none")
    return load_backbone(folder, AutoModelForMaskedLM, "masked language model")


def ready(model: Any, tokeniser: Any, precision: str, device: torch.device) -> MaskedModel:
    if uses_int8(precision, device):
        from kee.solvers.int8 import quantise

        quantise(layer_stack(model))
    return MaskedModel(model, tokeniser, device)
