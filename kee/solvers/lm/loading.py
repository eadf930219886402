"""From a backbone's name to a model that is ready to score."""

import torch
from torch import nn

from kee.progress import Progress
from kee.solvers.backbones.folder import Folder
from kee.solvers.backbones.hub import backbone_folder
from kee.solvers.backbones.layers import preparer
from kee.solvers.lm.adapter import Arrays, merge
from kee.solvers.lm.cloze import MaskedModel
from kee.solvers.lm.network import MaskedNetwork
from kee.solvers.lm.roberta import Roberta, is_roberta


class Backbone:
    def __init__(self, name: str, progress: Progress) -> None:
        path = backbone_folder(name, progress, instead="salience, ussm, nkam or combined, which need none")
        self._name, self._progress, self._folder = name, progress, Folder(path, "masked language model")
        with self._folder.checked():
            self._network = self._open()
        self.fingerprint = self._network.fingerprint

    def _open(self) -> MaskedNetwork:
        if is_roberta(self._folder):
            return Roberta(self._folder)
        from kee.solvers.lm.stock import StockNetwork

        return StockNetwork(self._folder)

    def load(self, precision: str, device: torch.device, adapter: Arrays | None) -> MaskedModel:
        """With `adapter` merged into it. None leaves it fit for training one."""
        prepare = preparer(precision, device, keep_floats=adapter is None or self._network.needs_floats)

        def adapted(name: str, linear: nn.Linear) -> nn.Module:
            merge(adapter or {}, name, linear)
            return prepare(name, linear)

        with self._progress.task(f"Loading {self._name}"), self._folder.checked():
            self._network.load(adapted, device)
        return MaskedModel(self._network, device)
