"""Fitting and loading the paper's pronoun solvers."""

import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kee.corpus import corpus_files
from kee.errors import KeeError
from kee.files import DEFAULT_ENCODING, file_hash
from kee.problems import PronounProblem, Solver
from kee.settings import DEFAULT_MODEL
from kee.solvers.settings import (
    NKAM_SOLVERS,
    FitSettings,
)
from kee.storage import load_arrays, save_arrays
from kee.workspace.base import WorkspaceBase

if TYPE_CHECKING:
    from kee.evaluation.datasets import DataSource
    from kee.vectors import Vectors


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


class NkamStage(WorkspaceBase):
    def _fit_nkam(
        self, sources: Sequence["DataSource"], model: str, device: str, settings: FitSettings
    ) -> FitResult:
        """With no data set, on pairs made from the model's corpus."""
        began = time.perf_counter()
        vectors = self.vectors(model)
        source = sources[0] if sources else None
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

    def _nkam_is_current(self, sources: Sequence["DataSource"], model: str, settings: FitSettings) -> bool:
        try:
            vectors = self.vectors(model)
            _, inputs = self._stored_nkam(model, vectors)
        except KeeError:
            return False
        return inputs == _fit_inputs(vectors, sources[0] if sources else None, settings)

    def _paper_solver(self, name: str, model: str, source: "DataSource | None") -> Solver[PronounProblem]:
        from kee.solvers.combined import Combined
        from kee.solvers.nkam import Nkam
        from kee.solvers.ussm import Ussm

        vectors = self.vectors(model)
        if name == "ussm":
            return Ussm(vectors)
        weights, inputs = self._stored_nkam(model, vectors)
        if source and file_hash(source.path) in inputs["data"]:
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
        if solver in NKAM_SOLVERS and not self._nkam_file(model).exists():
            raise KeeError(f"nkam is not fitted for the model {model!r}. {_fit_remedy(model)}")

    def _nkam_file(self, model: str) -> Path:
        return self._model_folder(model) / "nkam.json"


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
