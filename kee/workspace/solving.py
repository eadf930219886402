"""Fitting solvers and scoring them."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kee.corpus import corpus_files
from kee.errors import KeeError
from kee.files import DEFAULT_ENCODING, PathLike, file_hash
from kee.problems import Dataset, PronounProblem, Solver
from kee.settings import DEFAULT_MODEL
from kee.solvers.settings import (
    CHOICE_SOLVERS,
    DEFAULT_DATASET,
    DEFAULT_DEVICE,
    FITTED_SOLVERS,
    PRONOUN_SOLVERS,
    FitSettings,
)
from kee.storage import load_arrays, save_arrays
from kee.workspace.causal import CausalStage

if TYPE_CHECKING:
    from kee.evaluation.accuracy import Evaluation
    from kee.evaluation.datasets import DataSource
    from kee.evaluation.similarity import SimilarityEvaluation
    from kee.vectors import Vectors

_PUBLIC_PRONOUN_SETS = ("pdp60", "wsc273")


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


class SolvingStage(CausalStage):
    def fit(
        self,
        solver: str = FITTED_SOLVERS[0],
        dataset: PathLike | None = None,
        *,
        model: str = DEFAULT_MODEL,
        device: str = DEFAULT_DEVICE,
        **options: Any,
    ) -> FitResult:
        """Fit `nkam`, which `combined` uses too. With no data set, on pairs made from the model's corpus.

        `options` are fields of `FitSettings`, as in epochs=3.
        """
        began = time.perf_counter()
        _check_solver(solver, FITTED_SOLVERS, "can be fitted")
        settings = FitSettings.of(options)
        vectors = self.vectors(model)
        source = self._data_source(dataset, settings.encoding) if dataset is not None else None
        inputs = _fit_inputs(vectors, source, settings)

        from kee.solvers.device import choose_device
        from kee.solvers.nkam_fitting import Examples, fit_network
        from kee.solvers.self_made import self_made_pairs

        chosen = choose_device(device)
        with self.progress.task("Making pairs", None if source else settings.pairs) as advance:
            if source:
                passages = source.for_fitting()
            else:
                files, encoding = _corpus_of(vectors)
                passages = self_made_pairs(files, encoding, settings.pairs, advance)
            examples = Examples(vectors, passages, chosen)
        examples.check(str(source.path) if source else "The model's corpus")
        network = fit_network(examples, settings, self.progress)
        result = FitResult(
            "nkam",
            model,
            source.name if source else None,
            pairs=len(examples),
            positive_pairs=int(examples.labels.sum()),
            known_words=examples.contexts.known_share,
            epochs=network.epochs,
            held_out_loss=network.held_out_loss,
            device=str(chosen),
            seconds=time.perf_counter() - began,
        )
        save_arrays(self._nkam_file(model), network.weights, {"inputs": inputs, "result": asdict(result)})
        return result

    def fit_is_current(
        self,
        solver: str = FITTED_SOLVERS[0],
        dataset: PathLike | None = None,
        *,
        model: str = DEFAULT_MODEL,
        **options: Any,
    ) -> bool:
        """Whether the stored solver is whole, and was fitted on these very vectors, data and settings."""
        _check_solver(solver, FITTED_SOLVERS, "can be fitted")
        settings = FitSettings.of(options)
        try:
            vectors = self.vectors(model)
            _, inputs = self._stored_nkam(model, vectors)
        except KeeError:
            return False
        source = self._data_source(dataset, settings.encoding) if dataset is not None else None
        return inputs == _fit_inputs(vectors, source, settings)

    def evaluate(
        self,
        solver: str | None = None,
        dataset: PathLike = DEFAULT_DATASET,
        *,
        model: str = DEFAULT_MODEL,
        encoding: str = DEFAULT_ENCODING,
    ) -> "Evaluation | SimilarityEvaluation":
        """Score a solver on problems (by default `combined`, or `causal`), or the vectors on word pairs."""
        from kee.evaluation.accuracy import score_solver

        if solver is not None:
            solver = _check_solver(solver, PRONOUN_SOLVERS + CHOICE_SOLVERS, "exists")
        if str(dataset).lower() in _PUBLIC_PRONOUN_SETS and solver not in CHOICE_SOLVERS:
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
        name = _check_solver(solver or suitable[0], suitable, f"answers {source.name}")
        with self._solver(name, model, source) as ready:
            return score_solver(ready, content, names=(name, source.name))

    @contextmanager
    def _solver(self, name: str, model: str, source: "DataSource") -> Iterator[Solver[Any]]:
        if name in CHOICE_SOLVERS:
            with self._causal_solver(name, model) as solver:
                yield solver
        else:
            yield self._pronoun_solver(name, model, source)

    def _pronoun_solver(self, name: str, model: str, source: "DataSource") -> Solver[PronounProblem]:
        from kee.solvers.combined import Combined
        from kee.solvers.nkam import Nkam
        from kee.solvers.ussm import Ussm

        vectors = self.vectors(model)
        if name == "ussm":
            return Ussm(vectors)
        weights, inputs = self._stored_nkam(model, vectors)
        if file_hash(source.path) in inputs["data"]:
            self.progress.note(f"nkam was fitted on {source.name}, so this score is no test of it.")
        nkam = Nkam(vectors, weights)
        return nkam if name == "nkam" else Combined(nkam)

    def _stored_nkam(self, model: str, vectors: "Vectors") -> tuple[dict[str, Any], dict[str, Any]]:
        """Its weights, and the inputs that it was fitted on."""
        self._check_stored("nkam", model)
        remedy = _fit_remedy(model)
        weights, record = load_arrays(self._nkam_file(model), remedy)
        if record.get("inputs", {}).get("vectors") != vectors.fingerprint:
            raise KeeError(f"nkam was fitted on other vectors than the model {model!r} now has. {remedy}")
        return weights, record["inputs"]

    def _check_stored(self, solver: str, model: str) -> None:
        self._stored_model_file(model)
        if solver in FITTED_SOLVERS and not self._nkam_file(model).exists():
            raise KeeError(f"nkam is not fitted for the model {model!r}. {_fit_remedy(model)}")

    def _nkam_file(self, model: str) -> Path:
        return self._model_folder(model) / "nkam.json"

    def _data_source(self, dataset: PathLike, encoding: str) -> "DataSource":
        from kee.evaluation.datasets import DataSource

        return DataSource(dataset, encoding, self.progress)


def solvers_for(dataset: Dataset[Any]) -> Sequence[str]:
    """The default comes first."""
    return PRONOUN_SOLVERS if isinstance(dataset.problems[0], PronounProblem) else CHOICE_SOLVERS


def _check_solver(solver: str, among: Sequence[str], clause: str) -> str:
    if solver.lower() not in among:
        raise KeeError(f"No solver named {solver!r} {clause}. Choose from {', '.join(among)}.")
    return solver.lower()


def _fit_remedy(model: str) -> str:
    option = "" if model == DEFAULT_MODEL else f" --model {model!r}"
    return f"Run `kee fit --solver nkam{option}`."


def _corpus_of(vectors: "Vectors") -> tuple[list[Path], str]:
    """The training files and their encoding."""
    files = [Path(file["path"]) for file in vectors.record.get("corpus", [])]
    remedy = "give --dataset, such as litbank"
    if not files:
        raise KeeError(f"The model has no corpus to make pairs from, so {remedy}.")
    if missing := [file for file in files if not file.is_file()]:
        raise KeeError(f"The model's corpus file {missing[0]} is gone. Put it back, or {remedy}.")
    return files, vectors.record.get("settings", {}).get("encoding", DEFAULT_ENCODING)


def _fit_inputs(vectors: "Vectors", source: "DataSource | None", settings: FitSettings) -> dict[str, Any]:
    files = corpus_files([source.path]) if source else _corpus_of(vectors)[0]
    return {"vectors": vectors.fingerprint, "data": list(map(file_hash, files)), "settings": asdict(settings)}
