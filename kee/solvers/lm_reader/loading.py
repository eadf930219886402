"""From a backbone's name to the scorer that suits it."""

import torch

from kee.progress import Progress
from kee.solvers.backbones.folder import Folder
from kee.solvers.backbones.hub import backbone_folder
from kee.solvers.backbones.layers import preparer
from kee.solvers.lm_reader.scorer import Scorer
from kee.solvers.lm_reader.t5 import T5Scorer
from kee.solvers.lm_reader.t5_weights import T5Weights, is_t5


def load_scorer(backbone: str, precision: str, device: torch.device, progress: Progress) -> Scorer:
    path = backbone_folder(backbone, progress, instead="reader, which needs `kee fit` but no such model")
    folder = Folder(path, "instruction-tuned model")
    prepare = preparer(precision, device, keep_floats=not is_t5(folder))
    with progress.task(f"Loading {backbone}"), folder.checked():
        if is_t5(folder):
            return T5Scorer(T5Weights(folder, prepare, device), folder.tokeniser)
        from kee.solvers.lm_reader.stock import stock_scorer

        return stock_scorer(folder, prepare, device)
