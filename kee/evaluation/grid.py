"""The scores of an experiment, from the predictions of its cells."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from statistics import fmean, stdev
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kee.evaluation.accuracy import baselines
from kee.evaluation.breakdowns import f1_scores, twins_right
from kee.evaluation.similarity import SimilaritySet
from kee.evaluation.statistics import Bootstrap, Difference, Interval, holm
from kee.problems import Dataset

VECTORS = "vectors"
"""Stands for the solver of a similarity set."""

Columns = Mapping[str, Any]
"""What a cell keeps of one test: "prediction" or "cosine" for each item, and perhaps "notes"."""


class Condition(NamedTuple):
    dataset: str
    corpus: str
    preset: str
    solver: str
    knowledge: str


@dataclass(frozen=True)
class Contrast(Difference):
    """A score less that of another knowledge setting, on the same seeds and items."""

    against: str
    p_holm: float
    """Corrected for all the contrasts of its table."""


@dataclass(frozen=True)
class GridScore:
    dataset: str
    corpus: str
    preset: str
    solver: str
    knowledge: str
    mean: float
    """Of accuracy, or of Spearman's correlation."""
    deviation: float | None
    """Over seeds."""
    interval: Interval | None
    """At 95%, with both seeds and items drawn anew."""
    by_seed: dict[str, float]
    items: int
    published: float | None
    baselines: dict[str, float]
    twins: float | None
    f1: float | None
    contrasts: list[Contrast]
    notes: list[str]

    @property
    def table(self) -> tuple[str, str, str]:
        return self.dataset, self.corpus, self.preset


class Runs:
    """Every finished run: for each condition, the columns of each seed."""

    def __init__(
        self,
        datasets: Mapping[str, Dataset[Any] | SimilaritySet],
        columns: Mapping[Condition, Mapping[int, Columns]],
    ) -> None:
        self.datasets, self.columns = datasets, columns
        self._bootstrap = lru_cache(None)(self._resampled)

    def values(self, condition: Condition, seeds: Sequence[int] = ()) -> NDArray[Any]:
        """(seeds, items): whether each answer is right, or each cosine, which is NaN for a missing word."""
        content, runs = self.datasets[condition.dataset], self.columns[condition]
        chosen = [runs[seed] for seed in seeds or runs]
        if isinstance(content, SimilaritySet):
            return np.array([run["cosine"] for run in chosen], float)
        return np.array(
            [[a == b for a, b in zip(run["prediction"], content.answers, strict=True)] for run in chosen]
        )

    def scores(
        self, references: Mapping[str, Sequence[str]], published: Mapping[tuple[str, str, str, str], float]
    ) -> list[GridScore]:
        """`references` names, for each knowledge setting, those that it is contrasted with."""
        tables = defaultdict(list)
        for one in self.columns:
            figure = published.get((one.dataset, one.corpus, one.solver, one.knowledge))
            score = self._score(one, figure, list(self._contrasts(one, references[one.knowledge])))
            tables[score.table].append(score)
        return [score for table in tables.values() for score in _corrected(table)]

    def _score(self, condition: Condition, published: float | None, contrasts: list[Contrast]) -> GridScore:
        content, runs = self.datasets[condition.dataset], self.columns[condition]
        covered = self._covered(condition)
        bootstrap = self._bootstrap(condition, tuple(runs), covered)
        scores, twins, f1 = bootstrap.scores.tolist(), [], []
        if isinstance(content, Dataset):
            twins = [
                one.accuracy for row in self.values(condition).tolist() if (one := twins_right(content, row))
            ]
            f1 = [found.f1 for run in runs.values() if (found := f1_scores(content, run["prediction"]))]
        return GridScore(
            *condition,
            mean=bootstrap.mean,
            deviation=stdev(scores) if len(scores) > 1 else None,
            interval=bootstrap.interval,
            by_seed=dict(zip(map(str, runs), scores, strict=True)),
            items=len(covered),
            published=published,
            baselines=baselines(content) if isinstance(content, Dataset) else {},
            twins=fmean(twins) if twins else None,
            f1=fmean(f1) if f1 else None,
            contrasts=contrasts,
            notes=list(dict.fromkeys(note for run in runs.values() for note in run.get("notes", ()))),
        )

    def _contrasts(self, condition: Condition, references: Sequence[str]) -> Iterator[Contrast]:
        for other in (condition._replace(knowledge=name) for name in references):
            if seeds := tuple(
                seed for seed in self.columns[condition] if seed in self.columns.get(other, ())
            ):
                mine, theirs = (
                    self._bootstrap(one, seeds, self._covered(condition, other)) for one in (condition, other)
                )
                if gap := mine.minus(theirs):
                    yield Contrast(**vars(gap), against=other.knowledge, p_holm=gap.p_value)

    def _covered(self, *conditions: Condition) -> tuple[int, ...]:
        values = np.concatenate([self.values(condition) for condition in conditions])
        return tuple(np.flatnonzero(~np.isnan(values).any(axis=0)).tolist())

    def _resampled(self, condition: Condition, seeds: tuple[int, ...], items: tuple[int, ...]) -> Bootstrap:
        content, values = self.datasets[condition.dataset], self.values(condition, seeds)[:, list(items)]
        if isinstance(content, SimilaritySet):
            return Bootstrap.of_correlation(values, content.scores[list(items)])
        return Bootstrap.of_accuracy(values)


def _corrected(table: list[GridScore]) -> list[GridScore]:
    corrected = iter(holm([contrast.p_value for score in table for contrast in score.contrasts]))
    return [
        replace(score, contrasts=[replace(contrast, p_holm=next(corrected)) for contrast in score.contrasts])
        for score in table
    ]
