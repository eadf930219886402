"""Loading `lm-reader`."""

from typing import TYPE_CHECKING

from kee.solvers.lm_reader import DEFAULT_BACKBONE
from kee.solvers.settings import SolverSettings
from kee.workspace.base import WorkspaceBase

if TYPE_CHECKING:
    from kee.solvers.lm_reader.scorer import Scorer
    from kee.solvers.lm_reader.solver import LmReader


class LmReaderStage(WorkspaceBase):
    _scorer: tuple[object, "Scorer"] | None = None
    """The last one used, since loading takes longer than a dozen questions."""

    def _lm_reader(self, settings: SolverSettings) -> "LmReader":
        from kee.solvers.device import choose_device
        from kee.solvers.lm_reader.loading import load_scorer
        from kee.solvers.lm_reader.solver import LmReader

        key = settings.backbone or DEFAULT_BACKBONE, settings.precision, choose_device(settings.device)
        if self._scorer is None or self._scorer[0] != key:
            self._scorer = None  # two would not fit where one does
            self._scorer = key, load_scorer(*key, self.progress)
        return LmReader(self._scorer[1], self.progress)
