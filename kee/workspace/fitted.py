"""What the fitted solvers share: where they are stored, and the checks before one is used."""

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kee.errors import KeeError
from kee.files import DEFAULT_ENCODING, file_hash
from kee.records import load_arrays
from kee.settings import DEFAULT_MODEL
from kee.workspace.keeping import KeepingStage

if TYPE_CHECKING:
    from kee.evaluation.datasets import DataSource
    from kee.vectors import Vectors


class FittedStage(KeepingStage):
    def _fitted_file(self, solver: str, model: str) -> Path:
        return self._model_folder(model) / f"{solver}.json"

    def _check_fitted(self, solver: str, model: str) -> None:
        self._stored_model_file(model)
        if not self._fitted_file(solver, model).exists():
            raise KeeError(f"{solver} is not fitted for the model {model!r}. {fit_remedy(solver, model)}")

    def _load_fitted(
        self, solver: str, model: str, vectors: "Vectors"
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """Its weights, and the inputs that it was fitted on."""
        self._check_fitted(solver, model)
        remedy = fit_remedy(solver, model)
        weights, record = load_arrays(self._fitted_file(solver, model), remedy)
        if record.get("inputs", {}).get("vectors") != vectors.fingerprint:
            raise KeeError(f"{solver} was fitted on other vectors than the model {model!r} now has. {remedy}")
        return weights, record["inputs"]

    def _checkpoint(self, file: Path, inputs: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]] | None:
        """The arrays and record of a stopped fit on these very inputs."""
        if not file.exists():
            return None
        arrays, record = load_arrays(file, f"Delete {file} to fit from the start.")
        if record.get("inputs") == inputs:
            return arrays, record
        self.progress.note("The checkpoint is of other data or settings, so fitting starts afresh.")
        return None

    def _note_if_fitted_on(self, source: "DataSource | None", what: str, hashes: Collection[str]) -> None:
        if source and file_hash(source.path) in hashes:
            self.progress.caveat(f"{what} was fitted on {source.name}, so this score is no test of it.")


def fit_remedy(solver: str, model: str) -> str:
    option = "" if model == DEFAULT_MODEL else f" --model {model!r}"
    return f"Run `kee fit --solver {solver}{option}`."


def corpus_of(vectors: "Vectors", remedy: str) -> tuple[list[Path], str]:
    """The files that a model was trained on, and their encoding. `remedy` is a clause."""
    files = [Path(file["path"]) for file in vectors.record.get("corpus", [])]
    if not files:
        raise KeeError(f"The model has no corpus, so {remedy}.")
    if missing := [file for file in files if not file.is_file()]:
        raise KeeError(f"The model's corpus file {missing[0]} is gone. Put it back, or {remedy}.")
    return files, vectors.record.get("settings", {}).get("encoding", DEFAULT_ENCODING)
