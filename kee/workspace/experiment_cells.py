"""One cell of a grid: train, fit, predict, and keep the predictions."""

import hashlib
import json
import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kee.errors import KeeError
from kee.files import PathLike
from kee.progress import Progress
from kee.records import DamagedError, load_arrays, read_record, save_arrays, write_record
from kee.settings import TrainSettings
from kee.storage import locked, remove
from kee.workspace.constraints import Knowledge
from kee.workspace.evaluation import EvaluationStage
from kee.workspace.experiment_recipe import Fit, fitted_part
from kee.workspace.fitting import FittingStage
from kee.workspace.ingest import IngestStage
from kee.workspace.recipe_sections import IngestStep
from kee.workspace.training import TrainingStage

if TYPE_CHECKING:
    from kee.constraints.queries import Answers, Source
    from kee.evaluation.datasets import DataSource
    from kee.graph.embedded import EmbeddedStore

_GRAPHS_REMEMBERED = 6
_KEY = "[0-9a-f]" * 16


def key_of(inputs: object) -> str:
    return hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Base:
    step: IngestStep
    key: str


@dataclass(frozen=True)
class Test:
    key: str
    """Changes with the data set, the solver, or what that is fitted on."""
    name: str
    dataset: PathLike
    encoding: str
    solver: str | None
    """None for a similarity set."""
    fit: Fit | None


@dataclass(frozen=True)
class Cell:
    key: str
    """Changes whenever the vectors would."""
    model: str
    corpus: list[Path]
    knowledge: Knowledge
    bases: dict[str, Base]
    shuffled: bool
    settings: TrainSettings


@dataclass
class CellRecord:
    training: dict[str, Any] = field(default_factory=dict)
    tests: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Each test's columns, by its key."""
    seconds: float = 0.0
    cpu_seconds: float = 0.0


class Laboratory(IngestStage, TrainingStage, FittingStage, EvaluationStage):
    """A scratch workspace with a graph for each knowledge setting, so that no solver sees more than that."""

    def __init__(self, out: Path, progress: Progress) -> None:
        super().__init__(out / "work", "embedded", progress)
        self._out, self._graph = out, ""
        self._answers: dict[str, Answers] = {}
        self._sources: dict[tuple[PathLike, str], DataSource] = {}

    def record_file(self, cell: Cell) -> Path:
        return self._out / "cells" / f"{cell.key}.json"

    def record(self, cell: Cell) -> CellRecord:
        """Empty where the cell has not run, or its file is damaged."""
        with suppress(KeeError, TypeError):
            return CellRecord(**read_record(self.record_file(cell), ""))
        return CellRecord()

    def waiting(self, cell: Cell, tests: list[Test]) -> list[Test]:
        done = self.record(cell).tests
        return [test for test in tests if test.key not in done]

    def run(self, cell: Cell, tests: list[Test], keep_model: bool) -> list[str]:
        """Returns the causes of what failed."""
        record, fitted, causes = self.record(cell), set(), list[str]()
        with self._step(cell, record, causes):
            self._use_graph(cell)
            record.training = self._trained(cell, keep_model)
        for test in [] if causes else self.waiting(cell, tests):
            with self._step(cell, record, causes):
                if test.solver and test.fit and (part := fitted_part(test.solver)) not in fitted:
                    options = {"threads": 1, **test.fit.options, "seed": cell.settings.seed}
                    self.fit(part, test.fit.datasets, model=cell.model, device=test.fit.device, **options)
                    fitted.add(part)
                record.tests[test.key] = self._columns(cell, test)
        self._drop_model(cell)
        return list(dict.fromkeys(causes))

    def tidy(self, cells: Iterable[Cell]) -> None:
        """Delete what finished cells no longer need. The folder may hold the user's own files too."""
        for cell in cells:
            self._drop_model(cell)
        if any(self.path.glob("models/[!.]*/model.json")):
            return
        for name in ("graphs", "tokens", "models"):
            for pattern in (_KEY, f".{_KEY}.lock", f".draft-{_KEY}*"):
                for made in self.path.glob(f"{name}/{pattern}"):
                    remove(made)
            with suppress(OSError):
                remove(self.path / f".{name}.lock")
                (self.path / name).rmdir()
        with suppress(OSError):
            self.path.rmdir()

    def _trained(self, cell: Cell, keep_model: bool) -> dict[str, Any]:
        """The record of the model's training. One that an earlier run kept stays kept."""
        with suppress(DamagedError):
            arrays, record = load_arrays(self._model_file(cell.model), "")
            if keep_model and record.get("scratch"):
                save_arrays(self._model_file(cell.model), arrays, {**record, "scratch": False})
            return dict(record["training"])
        arguments = cell.corpus, cell.knowledge, cell.settings, cell.model
        return asdict(self._train(*arguments, resume=False, scratch=not keep_model))

    def _drop_model(self, cell: Cell) -> None:
        with suppress(KeeError):
            if read_record(self._model_file(cell.model), "").get("scratch"):
                remove(self._model_folder(cell.model))

    @contextmanager
    def _step(self, cell: Cell, record: CellRecord, causes: list[str]) -> Iterator[None]:
        """Timed, and stored at once."""
        from threadpoolctl import threadpool_limits

        began, cpu_began = time.perf_counter(), time.process_time()
        try:
            with threadpool_limits(cell.settings.threads):  # or sums would round by the number of cores
                yield
            record.seconds += time.perf_counter() - began
            record.cpu_seconds += time.process_time() - cpu_began
            write_record(self.record_file(cell), vars(record))
        except Exception as error:  # whatever it is, the other cells may have hours to run
            causes.append(str(error) if isinstance(error, KeeError) else f"{type(error).__name__}: {error}")

    def _columns(self, cell: Cell, test: Test) -> dict[str, Any]:
        from kee.evaluation.accuracy import Evaluation

        result = self.evaluate(
            test.solver, test.dataset, model=cell.model, encoding=test.encoding, causes=False
        )
        names = {"dataset": test.name, "solver": test.solver}
        if not isinstance(result, Evaluation):
            cosines = [item.cosine for item in result.items]
            return {**names, "cosine": cosines, "in_constraints": result.in_constraints}
        return {
            **names,
            "prediction": [item.prediction for item in result.items],
            "confidence": [round(item.confidence, 4) for item in result.items],
            "notes": result.notes,
        }

    def _use_graph(self, cell: Cell) -> None:
        from kee.graph.shuffling import shuffled

        for kb, base in cell.bases.items():
            self._graph = key_of([[base.key], False])
            with locked(self.path / "graphs" / self._graph):
                if not self._stored_origin(kb):
                    self.ingest(kb, base.step.source, base.step.settings)
        self._graph = key_of(
            [[base.key for base in cell.bases.values()], cell.shuffled and cell.settings.seed]
        )
        with locked(self.path / "graphs" / self._graph), self._connect() as store:
            for kb, base in cell.bases.items():
                if kb not in store.origins():
                    with self._store(key_of([[base.key], False])) as alone:
                        facts = alone.facts(kb)
                    store.replace(kb, shuffled(facts, cell.settings.seed) if cell.shuffled else facts, {})

    def _data_source(self, dataset: PathLike, encoding: str) -> "DataSource":
        if (dataset, encoding) not in self._sources:
            self._sources[dataset, encoding] = super()._data_source(dataset, encoding)
        return self._sources[dataset, encoding]

    def _connect(self) -> AbstractContextManager["EmbeddedStore"]:
        return self._store(self._graph)

    def _store(self, graph: str) -> AbstractContextManager["EmbeddedStore"]:
        from kee.graph.embedded import EmbeddedStore

        return closing(EmbeddedStore(self.path / "graphs" / graph, self.progress))

    @contextmanager
    def _source(self, knowledge: Knowledge, encoding: str) -> Iterator["Source | None"]:
        self._answers[self._graph] = self._answers.pop(self._graph, {})
        for stale in list(self._answers)[:-_GRAPHS_REMEMBERED]:
            del self._answers[stale]
        with super()._source(knowledge, encoding) as source:
            yield source and replace(source, answers=self._answers[self._graph])
