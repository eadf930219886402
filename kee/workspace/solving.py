"""From a solver's name to the solver."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from kee.files import PathLike
from kee.problems import Solver
from kee.solvers.settings import (
    CAUSAL_SOLVERS,
    FITTED_READERS,
    SolverSettings,
)
from kee.workspace.causal import CausalStage
from kee.workspace.hybrid import HybridStage
from kee.workspace.lm_reader import LmReaderStage
from kee.workspace.reading import ReadingStage

if TYPE_CHECKING:
    from kee.evaluation.datasets import DataSource


class SolvingStage(CausalStage, HybridStage, LmReaderStage, ReadingStage):
    @contextmanager
    def _solver(
        self, name: str, model: str, settings: SolverSettings, source: "DataSource | None" = None
    ) -> Iterator[Solver[Any]]:
        """`source` is the data set that it will be scored on, if any."""
        if name in CAUSAL_SOLVERS:
            with self._causal_solver(name, model) as solver:
                yield solver
        elif name == "salience":
            from kee.solvers.salience.solver import Salience

            yield Salience()
        elif name == "lm-reader":
            yield self._lm_reader(settings, source)
        elif name in FITTED_READERS:
            with self._reading_solver(name, model, settings.device, source) as reader:
                yield reader
        elif name == "hybrid":
            with self._hybrid_solver(model, settings, source) as hybrid:
                yield hybrid
        elif name == "lm":
            yield self._lm_solver(model, settings, source)
        else:
            yield self._paper_solver(name, model, source)

    def _data_source(self, dataset: PathLike, encoding: str) -> "DataSource":
        from kee.evaluation.datasets import DataSource

        return DataSource(dataset, encoding, self.progress)
