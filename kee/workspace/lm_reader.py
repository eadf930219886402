"""Loading `lm-reader`."""

from typing import TYPE_CHECKING

from kee.solvers.lm_reader import DEFAULT_BACKBONE
from kee.solvers.settings import SolverSettings
from kee.workspace.keeping import KeepingStage

if TYPE_CHECKING:
    from kee.evaluation.datasets import DataSource
    from kee.solvers.lm_reader.solver import LmReader


class LmReaderStage(KeepingStage):
    def _lm_reader(self, settings: SolverSettings, source: "DataSource | None") -> "LmReader":
        from kee.solvers.device import choose_device
        from kee.solvers.lm_reader.loading import load_scorer
        from kee.solvers.lm_reader.solver import LmReader

        key = settings.backbone or DEFAULT_BACKBONE, settings.precision, choose_device(settings.device)
        scorer = self._kept("lm-reader", key, lambda: load_scorer(*key, self.progress))
        share = source is not None if settings.attention == "auto" else settings.attention == "shared"
        return LmReader(scorer, share, self.progress)
