"""Fitting and loading the paper's pronoun solvers."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from kee.corpus import corpus_files
from kee.errors import KeeError
from kee.files import file_hash
from kee.problems import PronounProblem, Solver
from kee.records import save_arrays
from kee.solvers.settings import (
    NKAM_SOLVERS,
    FitSettings,
)
from kee.workspace.fitted import FittedStage, corpus_of

if TYPE_CHECKING:
    from kee.evaluation.datasets import DataSource
    from kee.evaluation.overlap import OverlapFilter
    from kee.solvers.pairs import Passage
    from kee.vectors import Vectors

_NO_CORPUS = "give --dataset, such as litbank"


@dataclass(frozen=True)
class FitResult:
    solver: str
    model: str
    dataset: str | None
    """None for pairs made from the model's corpus."""
    pairs: int
    positive_pairs: int
    known_words: float
    """The share of the text that the model has vectors for."""
    epochs: int
    held_out_loss: float | None
    device: str
    seconds: float

    def summary(self) -> str:
        held_out = "" if self.held_out_loss is None else f", held-out loss {self.held_out_loss:.3f}"
        return (
            f"Fitted {self.solver} for the model {self.model!r} on {self.pairs:,} pairs "
            f"from {self.dataset or 'its corpus'}, in {self.seconds:.1f} s on {self.device}.\n"
            f"Kept pass {self.epochs}{held_out}. The model knows {self.known_words:.0%} of the words."
        )


class NkamStage(FittedStage):
    def _fit_nkam(
        self, sources: Sequence["DataSource"], model: str, device: str, settings: FitSettings
    ) -> FitResult:
        began = time.perf_counter()
        vectors = self.vectors(model)
        inputs = _fit_inputs(vectors, sources, settings)

        from kee.evaluation.overlap import OverlapFilter
        from kee.solvers.device import choose_device
        from kee.solvers.nkam_fitting import Examples, fit_network

        chosen, guard = choose_device(device), OverlapFilter(source.path for source in sources)
        examples = Examples(vectors, self._nkam_passages(sources, vectors, settings, guard), chosen)
        if guard.dropped:
            self.progress.note(guard.note())
        examples.check(" with ".join(str(source.path) for source in sources) or "The model's corpus")
        names = [source.name for source in sources] + ["its corpus"] * _uses_corpus(sources, settings)
        network = fit_network(examples, settings, self.progress)
        result = FitResult(
            "nkam",
            model,
            ", ".join(names) if sources else None,
            pairs=len(examples),
            positive_pairs=int(examples.labels.sum()),
            known_words=examples.contexts.known_share,
            epochs=network.epochs,
            held_out_loss=network.held_out_loss,
            device=str(chosen),
            seconds=time.perf_counter() - began,
        )
        save_arrays(
            self._fitted_file("nkam", model), network.weights, {"inputs": inputs, "result": asdict(result)}
        )
        return result

    def _nkam_passages(
        self,
        sources: Sequence["DataSource"],
        vectors: "Vectors",
        settings: FitSettings,
        guard: "OverlapFilter",
    ) -> Iterator["Passage"]:
        from kee.solvers.pairs import problem_pairs
        from kee.solvers.self_made import hide_repeats, self_made_pairs
        from kee.solvers.settled_pronouns import settled_pronouns

        for source in sources:
            with self.progress.task(f"Reading {source.name}"):
                if source.dataset:
                    yield from problem_pairs(guard.problems(source.problems(PronounProblem)))
                else:
                    yield from guard.passages(source.for_fitting())
        if _uses_corpus(sources, settings):
            make = settled_pronouns if settings.corpus_pairs == "pronouns" else hide_repeats
            with self.progress.task("Making pairs", settings.pairs) as advance:
                yield from guard.passages(
                    self_made_pairs(*corpus_of(vectors, _NO_CORPUS), settings.pairs, advance, make)
                )

    def _nkam_is_current(self, sources: Sequence["DataSource"], model: str, settings: FitSettings) -> bool:
        try:
            vectors = self.vectors(model)
            _, inputs = self._load_fitted("nkam", model, vectors)
        except KeeError:
            return False
        return inputs == _fit_inputs(vectors, sources, settings)

    def _paper_solver(self, name: str, model: str, source: "DataSource | None") -> Solver[PronounProblem]:
        from kee.solvers.combined import Combined
        from kee.solvers.nkam import Nkam
        from kee.solvers.ussm import Ussm

        vectors = self._kept_vectors(model)
        if name == "ussm":
            return Ussm(vectors)
        weights, inputs = self._load_fitted("nkam", model, vectors)
        self._note_if_fitted_on(source, "nkam", inputs["data"])
        nkam = Nkam(vectors, weights)
        return nkam if name == "nkam" else Combined(nkam)

    def _check_stored(self, solver: str, model: str) -> None:
        self._stored_model_file(model)
        if solver in NKAM_SOLVERS:
            self._check_fitted("nkam", model)


def _uses_corpus(sources: Sequence["DataSource"], settings: FitSettings) -> bool:
    return not sources or settings.corpus_pairs != "auto"


def _fit_inputs(vectors: "Vectors", sources: Sequence["DataSource"], settings: FitSettings) -> dict[str, Any]:
    files = [file for source in sources for file in corpus_files([source.path])]
    files += corpus_of(vectors, _NO_CORPUS)[0] if _uses_corpus(sources, settings) else []
    return {"vectors": vectors.fingerprint, "data": list(map(file_hash, files)), "settings": asdict(settings)}
