"""Scoring solvers or vectors on one data set: what `kee evaluate`, `kee explain` and the pipeline share."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from kee.problems import Dataset, PronounProblem
from kee.progress import Advance, Progress
from kee.solvers.settings import (
    CAUSAL_SOLVERS,
    PAPER_SOLVERS,
    PRONOUN_SOLVERS,
    READING_SOLVERS,
    SOLVERS,
    SolverSettings,
    check_solver,
)
from kee.workspace.paths import PathStage
from kee.workspace.solving import SolvingStage

if TYPE_CHECKING:
    from kee.evaluation.comparison import Result
    from kee.evaluation.datasets import DataSource
    from kee.evaluation.explanation import Content, Explainer

_WITHOUT_KNOWLEDGE = ("lm", "lm-reader", "salience", "cooccurrence")


class Entrant(NamedTuple):
    solver: str | None
    """None for the default, or for vectors on word pairs."""
    model: str

    def varied(self, other: str) -> "Entrant":
        """`other` is SOLVER, MODEL, SOLVER@MODEL or @MODEL."""
        solver, at, model = other.partition("@")
        if not at and solver.lower() not in SOLVERS:
            solver, model = "", other
        return Entrant(
            check_solver(solver, SOLVERS, "exists") if solver else self.solver, model or self.model
        )


def solvers_for(dataset: Dataset[Any]) -> Sequence[str]:
    """The default comes first."""
    if isinstance(dataset.problems[0], PronounProblem):
        return PRONOUN_SOLVERS
    causal = all(problem.kind in ("cause", "effect") for problem in dataset.problems)
    return (*CAUSAL_SOLVERS, *READING_SOLVERS) if causal else READING_SOLVERS


@dataclass
class _Keeping(Progress):
    """What a solver says of itself, such as that it was fitted on this set, qualifies its score."""

    shown: Progress
    caveats: list[str]

    @contextmanager
    def task(self, description: str, total: int | None = None) -> Iterator[Advance]:
        with self.shown.task(description, total) as advance:
            yield advance

    def note(self, message: str) -> None:
        self.shown.note(message)

    def caveat(self, message: str) -> None:
        self.shown.caveat(message)
        self.caveats.append(message)


class ScoringStage(SolvingStage, PathStage):
    def _checked_entrants(
        self, entrants: Sequence[Entrant], source: "DataSource", content: "Content"
    ) -> list[Entrant]:
        """All of them, before the first has cost any time."""
        for entrant in entrants:
            if entrant.model != entrants[0].model:
                self._stored_model_file(entrant.model)
        if not isinstance(content, Dataset):
            for named in filter(None, (entrant.solver for entrant in entrants)):
                self.progress.note(f"{source.name} holds word pairs, so the vectors are scored, not {named}.")
            return [Entrant(None, entrant.model) for entrant in entrants]
        suitable = solvers_for(content)
        checked = [
            Entrant(check_solver(solver or suitable[0], suitable, f"answers {source.name}"), model)
            for solver, model in entrants
        ]
        for solver, model in checked:
            if solver in PAPER_SOLVERS:
                self._check_stored(solver, model)
        return checked

    def _scored(
        self, entrant: Entrant, source: "DataSource", content: "Content", settings: SolverSettings
    ) -> "Result":
        if not isinstance(content, Dataset):
            from kee.evaluation.similarity import score_similarity

            return score_similarity(
                self._kept_vectors(entrant.model), content, names=(entrant.model, source.name)
            )
        from kee.evaluation.accuracy import score_predictions

        assert entrant.solver
        with (
            self._caveats() as notes,
            self._solver(entrant.solver, entrant.model, settings, source) as solver,
        ):
            predictions = solver.solve(content.problems)
        if entrant.solver == "lm-reader":
            from kee.solvers.lm_reader import overlap_note

            notes.append(overlap_note(settings.backbone))
        result = score_predictions(predictions, content, names=(entrant.solver, entrant.model, source.name))
        return replace(result, notes=list(dict.fromkeys(notes)))

    @contextmanager
    def _caveats(self) -> Iterator[list[str]]:
        keeping = self.progress = _Keeping(self.progress, [])
        try:
            yield keeping.caveats
        finally:
            self.progress = keeping.shown

    @contextmanager
    def _explainer(self, content: "Content", results: Sequence["Result"]) -> Iterator["Explainer"]:
        """Of the first result. It needs neither a graph nor, if the solver needs none, a model."""
        from kee.evaluation.causes import Analyst
        from kee.evaluation.explanation import Explainer

        solver, model = getattr(results[0], "solver", None), results[0].model
        notes, blind = [], solver in _WITHOUT_KNOWLEDGE
        vectors = self._kept_vectors(model) if not blind and self._model_file(model).exists() else None
        with ExitStack() as stack:
            kbs = self._chosen_kbs("all")
            finder = stack.enter_context(self.path_finder()) if kbs else None
            if not kbs:
                notes.append("The graph is empty, so no cause can name a fact.")
            elif blind:
                notes.append(f"{solver} uses neither graph nor vectors: causes say what the graph offered.")
            yield Explainer(content, results, Analyst(vectors, finder, kbs), notes)
