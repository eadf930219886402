"""`kee pipeline`: ingest, train, fit and evaluate by a recipe, skipping what is up to date."""

import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kee.catalogue import resolve
from kee.corpus import corpus_files
from kee.errors import KeeError
from kee.files import DEFAULT_ENCODING, PathLike, file_hash
from kee.problems import Dataset
from kee.records import DamagedError, load_arrays, read_record
from kee.solvers.settings import DEFAULT_DEVICE, NKAM_SOLVERS, SolverSettings
from kee.storage import locked, replacing
from kee.workspace.evaluation import EvaluationStage
from kee.workspace.fitting import FittingStage
from kee.workspace.ingest import IngestStage
from kee.workspace.recipe import BUNDLED_RECIPES, Recipe, TrainStep, read_recipe
from kee.workspace.scoring import Entrant, solvers_for
from kee.workspace.training import TrainingStage

if TYPE_CHECKING:
    from kee.evaluation.comparison import Result
    from kee.evaluation.statistics import Interval

Test = tuple[str, str | None]
"""A data set, and a solver that answers it."""


@dataclass(frozen=True)
class Stage:
    stage: str
    name: str
    """The knowledge base or the model."""
    skipped: bool
    seconds: float


@dataclass(frozen=True)
class ModelSummary:
    model: str
    kbs: list[str]
    tokens: int
    vocabulary: int
    constraints: int


@dataclass(frozen=True)
class Score:
    model: str
    dataset: str
    solver: str | None
    """None for a similarity set."""
    score: float
    """Accuracy, or Spearman's correlation."""
    interval: "Interval | None"
    scored: int
    """Problems, or the pairs whose words the model has."""
    total: int
    baselines: dict[str, float]
    in_constraints: int
    """Scored pairs that were not held out of the knowledge."""
    notes: list[str]


@dataclass(frozen=True)
class PipelineResult:
    recipe: str
    note: str
    workspace: Path
    stages: list[Stage]
    models: list[ModelSummary]
    scores: list[Score]
    report: Path | None


class PipelineStage(IngestStage, TrainingStage, FittingStage, EvaluationStage):
    def pipeline(
        self,
        recipe: PathLike | Recipe = BUNDLED_RECIPES[0],
        *,
        resume: bool = False,
        encoding: str = DEFAULT_ENCODING,
    ) -> PipelineResult:
        """Run `starter`, `full` or a TOML file. `resume` takes up training where it was stopped."""
        plan = recipe if isinstance(recipe, Recipe) else read_recipe(recipe, encoding)
        corpora = self._check_inputs(plan)
        tests = [
            (name, solver) for name in plan.evaluate.datasets for solver in self._solvers_to_score(plan, name)
        ]
        if idle := set(plan.evaluate.solvers) - {solver for _, solver in tests}:
            raise KeeError(f"{plan.name}: {min(idle)} answers none of the datasets. Remove it, or add one.")
        stages = [
            self._stage(
                ("ingest", kb),
                partial(self.ingest_is_current, kb, step.source, step.settings),
                partial(self.ingest, kb, step.source, step.settings),
            )
            for kb, step in plan.ingest.items()
        ]
        for model in plan.models:
            stages.append(self._train_stage(plan, model, corpora[model], resume))
            if plan.fit:
                arguments = {"dataset": plan.fit.dataset, "model": model, **asdict(plan.fit.settings)}
                stages.append(
                    self._stage(
                        ("fit", model),
                        partial(self.fit_is_current, **arguments),
                        partial(self.fit, device=plan.fit.device, **arguments),
                    )
                )
        scores, report = self._evaluate_stage(plan, tests)
        models = [self._summary(model) for model in plan.models]
        return PipelineResult(plan.name, plan.note, self.path, stages, models, scores, report)

    def _check_inputs(self, plan: Recipe) -> dict[str, list[Path]]:
        """Fetch and check now what would otherwise fail after hours. Returns each model's corpus files."""
        ingested = set(map(self._kb_name, plan.ingest))
        for step in plan.models.values():
            names = ",".join(step.knowledge.kb).split(",")
            self._chosen_kbs([kb for kb in names if kb.strip().lower() not in {*ingested, "all"}])
            self._held_out_pairs(step.knowledge, step.settings.encoding)
        if plan.fit and plan.fit.device != DEFAULT_DEVICE:
            from kee.solvers.device import choose_device

            choose_device(plan.fit.device)
        if plan.fit and plan.fit.dataset:
            next(self._data_source(plan.fit.dataset, plan.fit.settings.encoding).for_fitting(), None)
        return {
            model: corpus_files(resolve(name, self.progress) for name in step.corpus)
            for model, step in plan.models.items()
        }

    def _solvers_to_score(self, plan: Recipe, dataset: str) -> list[str | None]:
        content = self._data_source(plan.evaluate.datasets[dataset], plan.evaluate.encoding).for_evaluation()
        if not isinstance(content, Dataset):
            return [None]
        ready = [solver for solver in solvers_for(content) if plan.fit or solver not in NKAM_SOLVERS]
        return [solver for solver in plan.evaluate.solvers if solver in ready] or [ready[0]]

    def _stage(
        self, names: tuple[str, str], is_current: Callable[[], bool], run: Callable[[], object]
    ) -> Stage:
        began, title = time.perf_counter(), " ".join(names)
        with self.progress.task(title):
            if not (skipped := is_current()):
                run()
        seconds = time.perf_counter() - began
        self.progress.note(f"{title}: up to date" if skipped else f"{title}: done in {seconds:.1f} s")
        return Stage(*names, skipped, seconds)

    def _train_stage(self, plan: Recipe, model: str, corpus: list[Path], resume: bool) -> Stage:
        step = plan.models[model]
        stamp = {"recipe": plan.name, "inputs": self._training_inputs(step, corpus)}
        fingerprint, earlier = self._maker(model)

        def train() -> None:
            if fingerprint and earlier.get("recipe") != plan.name:
                self._keep_copy(model, fingerprint)
            self._train(corpus, step.knowledge, step.settings, model, resume, pipeline=stamp)

        return self._stage(("train", model), lambda: earlier.get("inputs") == stamp["inputs"], train)

    def _training_inputs(self, step: TrainStep, corpus: list[Path]) -> dict[str, Any]:
        from importlib.metadata import version

        from kee.text import TOKENISER_VERSION

        return {
            "version": [version("kee"), TOKENISER_VERSION],
            # Another number of cores gives other bytes but no better model.
            "settings": {**asdict(step.settings), "threads": None},
            # Paths count, since `fit` goes back to the files that the model names.
            "corpus": [[str(file.absolute()), file_hash(file)] for file in corpus],
            "knowledge": self._knowledge_hash(step.knowledge, step.settings.encoding),
        }

    def _maker(self, model: str) -> tuple[str | None, dict[str, Any]]:
        """A whole model's fingerprint, and the recipe and inputs that made it, if a pipeline did."""
        try:
            _, record = load_arrays(self._model_file(model), "")
        except DamagedError:
            return None, {}
        with suppress(DamagedError):  # before 0.3.0 they stood in a file of their own
            beside = read_record(self._model_folder(model) / "pipeline.json", "")
            if beside.get("vectors") == record["arrays"]:
                record.setdefault("pipeline", beside)
        return record["arrays"], record.get("pipeline", {})

    def _keep_copy(self, model: str, fingerprint: str) -> None:
        """A model that this recipe did not make may have cost hours."""
        copy = self._model_folder(f"{model[:80]}-{fingerprint[:8]}")
        with locked(copy):
            if not copy.exists():
                with replacing(copy) as draft:
                    draft.mkdir()
                    # File by file, since copytree would report a full disk once for each.
                    for file in filter(Path.is_file, self._model_folder(model).glob("[!.]*")):
                        shutil.copyfile(file, draft / file.name)
        self.progress.note(
            f"This recipe did not make the model {model!r}, so a copy is kept as {copy.name!r}."
        )

    def _evaluate_stage(self, plan: Recipe, tests: list[Test]) -> tuple[list[Score], Path | None]:
        """The report opens on the last data set, and explains the last model with the last solver."""
        from kee.evaluation.comparison import with_comparisons

        scores, sets = [], []
        for name, dataset in plan.evaluate.datasets.items():
            source = self._data_source(dataset, plan.evaluate.encoding)
            content = source.for_evaluation()
            entrants = [Entrant(solver, model) for of, solver in tests if of == name for model in plan.models]
            results = [self._scored(entrant, source, content, SolverSettings()) for entrant in entrants]
            scores += [_score(name, result) for result in results]
            first, *others = reversed(results)
            sets.append((content, [with_comparisons([first, *others]), *others]))
        if not sets:
            return scores, None
        report = self.path / "reports" / f"{Path(plan.name).stem}.html"
        try:
            self._write_report(report, sets[::-1], plan.note)
        except KeeError as error:  # the scores may need no graph, so they are not lost with one
            self.progress.note(f"No report: {error}")
            return scores, None
        return scores, report

    def _summary(self, model: str) -> ModelSummary:
        record = read_record(self._model_file(model), "Run the pipeline again.")
        counts = (record["training"][key] for key in ("tokens", "vocabulary", "constraints"))
        return ModelSummary(model, record["knowledge"].get("kbs", []), *counts)


def _score(dataset: str, result: "Result") -> Score:
    from kee.evaluation.accuracy import Evaluation

    score = partial(
        Score, result.model, dataset, interval=result.interval, total=result.total, notes=result.notes
    )
    if isinstance(result, Evaluation):
        return score(
            result.solver, result.accuracy, scored=result.total, baselines=result.baselines, in_constraints=0
        )
    return score(
        None, result.spearman, scored=result.covered, baselines={}, in_constraints=result.in_constraints
    )
