"""What `hybrid` draws on. The graph, the vectors and `nkam` each take part where the workspace has them."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import TYPE_CHECKING

from kee.errors import KeeError
from kee.settings import DEFAULT_MODEL
from kee.solvers.settings import SolverSettings
from kee.workspace.graph import GraphStage
from kee.workspace.language_model import LanguageModelStage
from kee.workspace.nkam import NkamStage

if TYPE_CHECKING:
    from kee.evaluation.datasets import DataSource
    from kee.solvers.hybrid.cues import CueSource
    from kee.solvers.hybrid.solver import Hybrid


class HybridStage(GraphStage, LanguageModelStage, NkamStage):
    @contextmanager
    def _hybrid_solver(
        self, model: str, settings: SolverSettings, source: "DataSource | None"
    ) -> Iterator["Hybrid"]:
        from kee.solvers.hybrid.solver import Hybrid, shipped_weights

        lm = cache(partial(self._lm_solver, model, settings, source))
        if source or settings.backbone:  # its caveats, or a mistake in its name, come before any work
            lm()
        with self._cue_sources(model) as sources:
            yield Hybrid(lm, sources, shipped_weights())

    @contextmanager
    def _cue_sources(self, model: str) -> Iterator[list["CueSource"]]:
        from kee.solvers.hybrid.cues import agreement_cues, salience_cues
        from kee.solvers.hybrid.graph_cues import GraphCues

        sources = [salience_cues, agreement_cues, *self._vector_cues(model)]
        with self._connect() as store:
            yield [*sources, GraphCues(store)] if store.origins() else sources

    def _vector_cues(self, model: str) -> Iterator["CueSource"]:
        from kee.solvers.hybrid.cues import solver_cues
        from kee.solvers.nkam import Nkam
        from kee.solvers.ussm import Ussm

        needs_no_vectors = model == DEFAULT_MODEL or self._fitted_file("lm", model).exists()
        if needs_no_vectors and not self._model_file(model).exists():
            return
        vectors = self._kept_vectors(model)
        yield partial(solver_cues, "ussm", Ussm(vectors))
        if self._fitted_file("nkam", model).exists():
            try:
                yield partial(
                    solver_cues, "nkam", Nkam(vectors, self._load_fitted("nkam", model, vectors)[0])
                )
            except KeeError as error:
                self.progress.caveat(f"hybrid goes on without nkam. {error}")
