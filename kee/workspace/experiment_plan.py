"""From a grid to its cells and tests. Every input is fetched, read and hashed before the first cell runs."""

from dataclasses import asdict, dataclass, replace
from importlib.metadata import version
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from kee.catalogue import resolve
from kee.corpus import corpus_files
from kee.errors import KeeError
from kee.files import DEFAULT_ENCODING, file_hash
from kee.problems import ChoiceProblem, Dataset, PronounProblem
from kee.solvers.settings import DEFAULT_DEVICE, FITTED_READERS, NKAM_SOLVERS
from kee.workspace.experiment_cells import Base, Cell, Laboratory, Test, key_of
from kee.workspace.experiment_recipe import Fit, Grid, fitted_part
from kee.workspace.ingest import source_identity
from kee.workspace.scoring import solvers_for

if TYPE_CHECKING:
    from kee.evaluation.similarity import SimilaritySet


class Place(NamedTuple):
    corpus: str
    preset: str
    knowledge: str
    seed: int


@dataclass(frozen=True)
class Plan:
    cells: dict[Place, Cell]
    """Places that would give the same vectors, such as text alone under two presets, share a cell."""
    tests: list[Test]
    datasets: dict[str, "Dataset[Any] | SimilaritySet"]
    inputs: list[dict[str, str]]


class Planner:
    def __init__(self, grid: Grid, laboratory: Laboratory) -> None:
        self._grid, self._laboratory = grid, laboratory
        self._inputs: list[dict[str, str]] = []
        self._datasets: dict[str, Dataset[Any] | SimilaritySet] = {}

    def plan(self) -> Plan:
        grid = self._grid
        tests = [test for name in grid.evaluate.datasets for test in self._tests(name)]
        if idle := set(grid.evaluate.solvers) - {test.solver for test in tests}:
            raise KeeError(f"{grid.name}: {min(idle)} answers none of the datasets. Remove it, or add one.")
        cells = self._cells()
        return Plan(cells, tests, self._datasets, list({str(one): one for one in self._inputs}.values()))

    def _hashes(self, role: str, name: str, files: list[Path]) -> list[str]:
        inputs = [
            {"role": role, "name": name, "file": file.name, "sha256": file_hash(file)} for file in files
        ]
        self._inputs += inputs
        return [one["sha256"] for one in inputs]

    def _tests(self, name: str) -> list[Test]:
        step = self._grid.evaluate
        dataset = step.datasets[name]
        source = self._laboratory._data_source(dataset, step.encoding)
        content = self._datasets[name] = source.for_evaluation()
        # A name may stand for a part of its file, as wsc273 does.
        data = [self._hashes("evaluate", name, [source.path]), isinstance(dataset, str) and dataset]
        solvers: list[str | None] = [None]
        if isinstance(content, Dataset):
            suitable = solvers_for(content)
            solvers = [solver for solver in step.solvers if solver in suitable] or [suitable[0]]
        tests = []
        for solver in dict.fromkeys(solvers):
            fit = self._fit(solver) if solver else None
            inputs = [data, step.encoding, solver, fit and [self._fit_data(solver, fit), fit.options]]
            tests.append(Test(key_of(inputs), name, dataset, step.encoding, solver, fit))
        return tests

    def _fit(self, solver: str) -> Fit | None:
        plain = Fit([], DEFAULT_DEVICE, {}) if solver in (*NKAM_SOLVERS, *FITTED_READERS) else None
        return self._grid.fits.get(fitted_part(solver), plain)

    def _fit_data(self, solver: str | None, fit: Fit) -> list[list[str]]:
        if fit.device != DEFAULT_DEVICE:
            from kee.solvers.device import choose_device

            choose_device(fit.device)
        names = [*fit.datasets, *filter(None, [fit.options.get("dev")])]
        sources = self._laboratory._data_sources(names, fit.options.get("encoding", DEFAULT_ENCODING))
        for source in sources:
            if solver in NKAM_SOLVERS:
                next(source.for_fitting(), None)
            elif solver in FITTED_READERS:
                source.problems(ChoiceProblem)
            else:
                source.problems(PronounProblem)
        return [
            self._hashes("fit", Path(source.name).name, corpus_files([source.path])) for source in sources
        ]

    def _cells(self) -> dict[Place, Cell]:
        from kee.text import TOKENISER_VERSION

        grid, progress = self._grid, self._laboratory.progress
        corpora = {
            name: corpus_files(resolve(path, progress) for path in paths)
            for name, paths in grid.corpora.items()
        }
        texts = {name: self._hashes("corpus", name, files) for name, files in corpora.items()}
        bases = {kb: self._base(kb) for kb in grid.ingest}
        choices = {name: self._choice(name, bases) for name in grid.knowledge}
        cells: dict[str, Cell] = {}
        places, code = {}, [version("kee"), TOKENISER_VERSION]
        # Corpora change slowest, since only the last few are kept as tokens.
        for corpus, seed, preset, name in product(corpora, grid.seeds, grid.presets, grid.knowledge):
            knowledge, shuffled = grid.knowledge[name].knowledge, grid.knowledge[name].shuffled
            settings = replace(grid.settings, seed=seed, preset=preset)
            shaping = {**asdict(settings), "preset": preset if knowledge.kb else None}
            key = key_of([*code, texts[corpus], choices[name], shaping])
            model = f"{corpus[:25]}-{name[:25]}-{seed}-{key[:8]}"
            own = {kb: bases[kb] for kb in knowledge.kb}
            cell = Cell(key, model, corpora[corpus], knowledge, own, shuffled, settings)
            places[Place(corpus, preset, name, seed)] = cells.setdefault(key, cell)
        return places

    def _base(self, kb: str) -> Base:
        from kee.ingest.sources import find_source

        step = self._grid.ingest[kb]
        path = find_source(self._laboratory._kb_name(kb), step.source, self._laboratory.progress)
        identity = source_identity(path, step.settings)
        self._inputs += [
            {"role": "knowledge", "name": kb, "file": path.name, "sha256": digest}
            for digest in identity["sha256"]
        ]
        return Base(step, key_of([kb, identity]))

    def _choice(self, name: str, bases: dict[str, Base]) -> object:
        """All that a knowledge setting's constraints depend on."""
        setting = self._grid.knowledge[name]
        knowledge, progress = setting.knowledge, self._laboratory.progress
        self._laboratory._held_out_pairs(knowledge, self._grid.settings.encoding)
        files = (
            [self._hashes(role, Path(path).name, [resolve(path, progress)]) for path in paths]
            for role, paths in (("hold-out", knowledge.hold_out), ("rules", knowledge.rules))
        )
        return [[bases[kb].key for kb in knowledge.kb], setting.shuffled, *files, knowledge.weights]
