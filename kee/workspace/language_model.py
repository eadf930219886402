"""Fitting and loading the `lm` solver's adapter."""

import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any

from kee.bundled import DATA, REINSTALL
from kee.files import file_hash
from kee.problems import PronounProblem
from kee.records import load_arrays, remove_arrays, save_arrays
from kee.solvers.settings import DEFAULT_BACKBONE, AdapterSettings, SolverSettings
from kee.workspace.fitted import FittedStage

if TYPE_CHECKING:
    from kee.evaluation.datasets import DataSource
    from kee.solvers.lm.adapter import Arrays
    from kee.solvers.lm.cloze import MaskedModel
    from kee.solvers.lm.fitting import AdapterFit
    from kee.solvers.lm.solver import LanguageModelSolver

SHIPPED_ADAPTER = DATA / "lm.json"
_REFIT = "Run `kee fit --solver lm` again, or pass --adapter shipped."
_SECONDS_BETWEEN_CHECKPOINTS = 60


@dataclass(frozen=True)
class AdapterResult:
    solver: str
    model: str
    backbone: str
    dataset: str
    problems: int
    steps: int
    resumed_at: int
    """The step that an earlier, stopped fit had reached."""
    accuracy: float
    """Over the last tenth of the steps, each problem being answered just before it is learnt from."""
    device: str
    seconds: float

    def summary(self) -> str:
        return (
            f"Fitted lm's adapter for {self.backbone} on {self.problems:,} problems from {self.dataset}, "
            f"in {self.seconds:.1f} s on {self.device}.\n"
            f"Training accuracy at the end: {self.accuracy:.1%}. It serves --model {self.model}."
        )


class LanguageModelStage(FittedStage):
    def _lm_solver(
        self, model: str, settings: SolverSettings, source: "DataSource | None"
    ) -> "LanguageModelSolver":
        from kee.solvers.lm.solver import LanguageModelSolver

        file = self._fitted_file("lm", model)
        own = settings.adapter == "auto" and file.exists()
        arrays, record = load_arrays(file if own else SHIPPED_ADAPTER, _REFIT if own else REINSTALL)
        if settings.adapter != "none":
            self._note_if_fitted_on(source, "lm's adapter", record["inputs"]["data"].values())
        key = record["arrays"], replace(settings, evidence="auto")
        masked = self._kept("lm", key, lambda: self._adapted(settings, arrays, record["inputs"]))
        cite_words = source is None if settings.evidence == "auto" else settings.evidence == "words"
        return LanguageModelSolver(masked, cite_words, self.progress)

    def _adapted(self, settings: SolverSettings, arrays: "Arrays", inputs: dict[str, Any]) -> "MaskedModel":
        from kee.solvers.device import choose_device
        from kee.solvers.lm.loading import Backbone

        device, name = choose_device(settings.device), settings.backbone or inputs["backbone"]
        backbone = Backbone(name, self.progress)
        if settings.adapter == "none":
            arrays = {}
        elif backbone.fingerprint != inputs["fingerprint"]:
            arrays = {}
            self.progress.caveat(
                f"The adapter was fitted to other weights ({inputs['backbone']}), so {name} runs "
                "without one. `kee fit --solver lm --backbone NAME` fits one."
            )
        return backbone.load(settings.precision, device, arrays)

    def _fit_adapter(
        self, sources: Sequence["DataSource"], model: str, device: str, settings: AdapterSettings
    ) -> AdapterResult:
        from kee.evaluation.overlap import OverlapFilter

        began = time.perf_counter()
        file = self._fitted_file("lm", model)
        guard = OverlapFilter(source.path for source in sources)
        datasets = [guard.problems(source.problems(PronounProblem)) for source in sources]
        if guard.dropped:
            self.progress.note(guard.note())

        from kee.solvers.device import choose_device, cpu_threads
        from kee.solvers.lm import adapter
        from kee.solvers.lm.fitting import AdapterFit
        from kee.solvers.lm.loading import Backbone

        chosen, backbone = choose_device(device), settings.backbone or DEFAULT_BACKBONE
        if Path(backbone).is_dir():  # so that it is found again from another working folder
            backbone = str(Path(backbone).absolute())
        network = Backbone(backbone, self.progress)
        masked = network.load(settings.precision, chosen, adapter=None)
        inputs = {
            "backbone": backbone,
            "fingerprint": network.fingerprint,
            "data": {source.path.name: file_hash(source.path) for source in sources},
            "settings": {key: value for key, value in asdict(settings).items() if key != "threads"},
        }
        first = adapter.new_adapter(masked.network.linears, settings.rank, settings.depth, settings.seed)
        if settings.start == "shipped":
            shipped, record = load_arrays(SHIPPED_ADAPTER, REINSTALL)
            shapes = [{name: array.shape for name, array in arrays.items()} for arrays in (first, shipped)]
            if record["inputs"]["fingerprint"] == inputs["fingerprint"] and shapes[0] == shapes[1]:
                first = shipped
            else:
                self.progress.note("kee's adapter has another backbone or size, so this one starts afresh.")
        fit = AdapterFit(masked, first, datasets, settings)
        checkpoint = file.with_name("lm-checkpoint.json")
        with cpu_threads(settings.threads):
            resumed_at = self._run_fit(fit, checkpoint, inputs)
        result = AdapterResult(
            "lm",
            model,
            backbone,
            ", ".join(source.name for source in sources),
            fit.problems,
            fit.steps,
            resumed_at,
            accuracy=fmean(fit.right[-max(1, fit.steps // 10) :]),
            device=str(chosen),
            seconds=time.perf_counter() - began,
        )
        save_arrays(file, fit.adapter(), {"inputs": inputs, "result": asdict(result)})
        remove_arrays(checkpoint)
        return result

    def _run_fit(self, fit: "AdapterFit", checkpoint: Path, inputs: dict[str, Any]) -> int:
        """Goes on from a checkpoint of the same inputs, and returns the step that it started at."""
        if stopped := self._checkpoint(checkpoint, inputs):
            fit.restore(stopped[0])
            self.progress.note(f"Resuming at step {len(fit.right):,} of {fit.steps:,}.")
        first, stored = len(fit.right), time.monotonic()
        with self.progress.task("Fitting lm", fit.steps - first) as advance:
            for _ in range(first, fit.steps):
                fit.step()
                if time.monotonic() - stored >= _SECONDS_BETWEEN_CHECKPOINTS:
                    save_arrays(checkpoint, fit.state(), {"inputs": inputs})
                    stored = time.monotonic()
                advance(1)
        return first
