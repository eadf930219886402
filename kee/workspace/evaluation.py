"""Scoring a solver or the vectors."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from kee.files import DEFAULT_ENCODING, PathLike
from kee.problems import Dataset, PronounProblem
from kee.settings import DEFAULT_MODEL
from kee.solvers.settings import (
    CAUSAL_SOLVERS,
    DEFAULT_DATASET,
    PAPER_SOLVERS,
    PRONOUN_SOLVERS,
    SOLVERS,
    SolverSettings,
    check_solver,
)
from kee.workspace.solving import SolvingStage

if TYPE_CHECKING:
    from kee.evaluation.accuracy import Evaluation
    from kee.evaluation.similarity import SimilarityEvaluation

_PUBLIC_PRONOUN_SETS = ("pdp60", "wsc273")


class EvaluationStage(SolvingStage):
    def evaluate(
        self,
        solver: str | None = None,
        dataset: PathLike = DEFAULT_DATASET,
        *,
        model: str = DEFAULT_MODEL,
        encoding: str = DEFAULT_ENCODING,
        **options: Any,
    ) -> "Evaluation | SimilarityEvaluation":
        """Score a solver on problems (by default `combined`, or `causal`), or the vectors on word pairs."""
        from kee.evaluation.accuracy import score_solver

        if solver is not None:
            solver = check_solver(solver, SOLVERS, "exists")
        if str(dataset).lower() in _PUBLIC_PRONOUN_SETS and solver in (None, *PAPER_SOLVERS):
            self._check_stored(solver or PRONOUN_SOLVERS[0], model)  # before a download is spent on it
        source = self._data_source(dataset, encoding)
        content = source.for_evaluation()
        if not isinstance(content, Dataset):
            from kee.evaluation.similarity import score_similarity

            if solver is not None:
                self.progress.note(
                    f"{source.name} holds word pairs, so the vectors are scored, not {solver}."
                )
            return score_similarity(self.vectors(model), content, source.name)
        suitable = solvers_for(content)
        name = check_solver(solver or suitable[0], suitable, f"answers {source.name}")
        with self._solver(name, model, SolverSettings.of(options), source) as ready:
            return score_solver(ready, content, names=(name, source.name))


def solvers_for(dataset: Dataset[Any]) -> Sequence[str]:
    """The default comes first."""
    return PAPER_SOLVERS if isinstance(dataset.problems[0], PronounProblem) else CAUSAL_SOLVERS
