"""The files that an experiment leaves."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from kee.evaluation.grid import GridScore, Runs
from kee.evaluation.report.grid_tables import Table, panels
from kee.evaluation.report.pages import write_page, write_text
from kee.evaluation.report.table_formats import as_csv, as_latex, as_markdown
from kee.evaluation.similarity import SimilaritySet
from kee.problems import Dataset, PronounProblem

_NAMES = ("dataset", "corpus", "preset", "solver", "knowledge")


@dataclass(frozen=True)
class CellSummary:
    corpus: str
    preset: str
    knowledge: str
    seed: int
    model: str
    file: str
    """Of its predictions, below the experiment's folder."""
    reused: bool
    errors: list[str]
    tokens: int | None
    vocabulary: int | None
    constraints: int | None
    seconds: float
    cpu_seconds: float


@dataclass(frozen=True)
class Experiment:
    recipe: str
    note: str
    out: Path
    scores: list[GridScore]
    cells: list[CellSummary]
    settings: dict[str, Any]
    inputs: list[dict[str, str]]
    """Each file's role, name, file and sha256."""
    versions: dict[str, str]

    @property
    def notes(self) -> list[str]:
        found = [self.note, *(note for score in self.scores for note in score.notes)]
        return list(dict.fromkeys(filter(None, found)))

    @property
    def failed(self) -> list[CellSummary]:
        return [cell for cell in self.cells if cell.errors]

    @property
    def times(self) -> tuple[float, float]:
        """Wall and CPU seconds of all cells, whenever they ran."""
        cells = {cell.file: cell for cell in self.cells}.values()
        return sum(cell.seconds for cell in cells), sum(cell.cpu_seconds for cell in cells)


def write_files(experiment: Experiment, runs: Runs) -> None:
    out, shown = experiment.out, panels(experiment.scores)
    tables = [*(panel.table() for panel in shown), *(one for panel in shown for one in panel.differences())]
    versions = ", ".join(f"{name} {number}" for name, number in experiment.versions.items())
    inputs = [list(one.values()) for one in experiment.inputs]
    made_from = Table("Inputs", [["role", "name", "file", "sha256"], *inputs], f"Versions: {versions}.")
    notes = experiment.notes + [f"{len(experiment.failed)} cells failed: see results.json."] * bool(
        experiment.failed
    )
    write_text(out / "results.json", json.dumps(asdict(experiment), indent=1, default=str))
    write_text(out / "tables.md", as_markdown(notes, [*tables, made_from]))
    write_text(out / "tables.tex", as_latex([*notes, made_from.caption, *map(" ".join, inputs)], tables))
    write_text(out / "tables.csv", as_csv(_score_rows(experiment.scores)))
    write_text(out / "differences.csv", as_csv(_difference_rows(experiment.scores)))
    write_text(out / "items.csv", as_csv(_item_rows(runs)))
    write_page(out / "report.html", "grid.html", experiment=experiment, panels=shown, inputs=made_from)


def _score_rows(scores: Sequence[GridScore]) -> Iterator[list[object]]:
    columns = (*_NAMES, "items", "mean", "deviation", "published", "twins", "f1")
    yield [*columns, "seeds", "low", "high"]
    for score in scores:
        yield [*(getattr(score, name) for name in columns), len(score.by_seed), *(score.interval or ("", ""))]


def _difference_rows(scores: Sequence[GridScore]) -> Iterator[list[object]]:
    yield [*_NAMES, "against", "difference", "low", "high", "p_value", "p_holm"]
    for score in scores:
        for one in score.contrasts:
            names = (getattr(score, name) for name in _NAMES)
            yield [*names, one.against, one.difference, *one.interval, one.p_value, one.p_holm]


def _item_rows(runs: Runs) -> Iterator[list[object]]:
    """A column for each condition: the share of seeds that got the item right, or its mean cosine."""
    columns = list(dict.fromkeys(condition[1:] for condition in runs.columns))
    yield ["dataset", "id", "text", "answer", *(" / ".join(column) for column in columns)]
    for name, content in runs.datasets.items():
        means = {
            one[1:]: runs.values(one).mean(axis=0).round(4) for one in runs.columns if one.dataset == name
        }
        for place, item in enumerate(_items(content)):
            values = (means[column][place] if column in means else np.nan for column in columns)
            yield [name, *item, *("" if np.isnan(value) else float(value) for value in values)]


def _items(content: Dataset[Any] | SimilaritySet) -> Iterator[tuple[str, str, object]]:
    if isinstance(content, SimilaritySet):
        pairs = enumerate(zip(content.pairs, content.scores.tolist(), strict=True), 1)
        yield from ((str(number), " / ".join(pair), score) for number, (pair, score) in pairs)
        return
    for problem, answer in zip(content.problems, content.answers, strict=True):
        text = problem.text if isinstance(problem, PronounProblem) else f"{problem.story} {problem.question}"
        yield problem.id, text, "" if answer is None else problem.choices[answer]
