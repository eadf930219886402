"""`kee fit`, for every solver that learns."""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, Protocol

from kee.files import PathLike
from kee.settings import DEFAULT_MODEL
from kee.solvers.reading.settings import READER_SETTINGS
from kee.solvers.settings import (
    DEFAULT_DEVICE,
    FITTED_SOLVERS,
    NKAM_SOLVERS,
    AdapterSettings,
    FitSettings,
    check_solver,
)
from kee.storage import locked
from kee.workspace.solving import SolvingStage

if TYPE_CHECKING:
    from kee.evaluation.datasets import DataSource

Datasets = PathLike | Sequence[PathLike] | None
FIT_SETTINGS = {"nkam": FitSettings, "lm": AdapterSettings, **READER_SETTINGS}


class Fitted(Protocol):
    def summary(self) -> str: ...


class FittingStage(SolvingStage):
    def fit(
        self,
        solver: str = FITTED_SOLVERS[0],
        dataset: Datasets = None,
        *,
        model: str = DEFAULT_MODEL,
        device: str = DEFAULT_DEVICE,
        **options: Any,
    ) -> Fitted:
        """Fit a solver on one data set or several. `options` are its settings, as in epochs=3."""
        solver = check_solver(solver, FITTED_SOLVERS, "can be fitted")
        if solver == "lm":
            adapting = AdapterSettings.of(options)
            sources = self._data_sources(dataset or "winogrande", adapting.encoding)
            with self._only_fit(solver, model):
                return self._fit_adapter(sources, model, device, adapting)
        if solver in READER_SETTINGS:
            reading = READER_SETTINGS[solver].of({**options, "dev": options.get("dev") or ""})
            self._stored_model_file(model)
            sources = self._data_sources(dataset or "mcscript", reading.encoding)
            with self._only_fit(solver, model):
                return self._fit_reader(solver, sources, model, device, reading)
        settings = FitSettings.of(options)
        self._stored_model_file(model)  # before a download is spent on it
        return self._fit_nkam(self._data_sources(dataset, settings.encoding), model, device, settings)

    def fit_is_current(
        self,
        solver: str = FITTED_SOLVERS[0],
        dataset: Datasets = None,
        *,
        model: str = DEFAULT_MODEL,
        **options: Any,
    ) -> bool:
        """Whether the stored `nkam` is whole, and was fitted on these very vectors, data and settings."""
        check_solver(solver, NKAM_SOLVERS, "is fitted by a pipeline")
        settings = FitSettings.of(options)
        return self._nkam_is_current(self._data_sources(dataset, settings.encoding), model, settings)

    def _only_fit(self, solver: str, model: str) -> AbstractContextManager[None]:
        """Two at once would write, and delete, one checkpoint."""
        return locked(self._model_folder(model) / f"{solver}-fit", self.progress)

    def _data_sources(self, datasets: Datasets, encoding: str) -> list["DataSource"]:
        names = [datasets] if isinstance(datasets, str | os.PathLike) else datasets or ()
        return [self._data_source(name, encoding) for name in names]
