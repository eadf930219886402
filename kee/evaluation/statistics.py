"""Intervals, paired tests and rank correlation. They avoid scipy.stats, which is slow to import."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from kee.settings import DEFAULT_SEED

Interval = tuple[float, float]
Numbers = NDArray[np.floating]

_Z_95 = 1.959963984540054
_RESAMPLES = 1000


@dataclass(frozen=True)
class Difference:
    difference: float
    interval: Interval
    p_value: float
    """Two-sided."""


def wilson_interval(correct: float, total: int) -> Interval:
    centre = correct + _Z_95**2 / 2
    spread = _Z_95 * math.sqrt(correct * (total - correct) / total + _Z_95**2 / 4)
    scale = total + _Z_95**2
    return max(0.0, (centre - spread) / scale), min(1.0, (centre + spread) / scale)


def accuracy_difference(gained: int, lost: int, total: int) -> Difference:
    """McNemar's exact test. The interval is Wald's, with one item added to each kind of flip."""
    up, down, flips = (gained + 1) / (total + 2), (lost + 1) / (total + 2), gained + lost
    spread = _Z_95 * math.sqrt((up + down - (up - down) ** 2) / (total + 2))
    log_each = math.lgamma(flips + 1) - flips * math.log(2)
    tail = math.fsum(
        math.exp(log_each - math.lgamma(fewer + 1) - math.lgamma(flips - fewer + 1))
        for fewer in range(min(gained, lost) + 1)
    )
    interval = max(-1.0, up - down - spread), min(1.0, up - down + spread)
    return Difference((gained - lost) / total, interval, min(1.0, 2 * tail))


def holm(p_values: Sequence[float]) -> list[float]:
    """Corrected for being one test among these."""
    corrected, highest = [0.0] * len(p_values), 0.0
    for rank, (p_value, place) in enumerate(sorted((p, place) for place, p in enumerate(p_values))):
        corrected[place] = highest = max(highest, min(1.0, p_value * (len(p_values) - rank)))
    return corrected


@dataclass(frozen=True, eq=False)
class Bootstrap:
    """A score for each seed, and their mean with both the seeds and the items drawn anew.

    The draws depend only on the two counts, so two bootstraps of the same items are paired.
    """

    scores: Numbers
    resampled: Numbers

    @classmethod
    def of_accuracy(cls, right: NDArray[np.bool_]) -> "Bootstrap":
        """`right` is (seeds, items)."""
        items = right.shape[1]
        counts = (np.bincount(sample, minlength=items) for sample in _samples(items))
        marks = right.astype(float)
        return cls._over_seeds(marks.mean(axis=1), np.array([marks @ count for count in counts]) / items)

    @classmethod
    def of_correlation(cls, cosines: Numbers, scores: Numbers) -> "Bootstrap":
        """`cosines` is (seeds, pairs)."""
        runs, people = [_levels(run) for run in cosines], _levels(scores)
        samples = chain([np.arange(len(people))], _samples(len(people)))
        found = np.array([[_correlation(run[at], people[at]) for run in runs] for at in samples], float)
        return cls._over_seeds(found[0], found[1:])

    @classmethod
    def _over_seeds(cls, scores: Numbers, by_sample: Numbers) -> "Bootstrap":
        seeds = np.random.default_rng(DEFAULT_SEED + 1).integers(len(scores), size=by_sample.shape)
        return cls(scores, np.take_along_axis(by_sample, seeds, axis=1).mean(axis=1))

    @property
    def mean(self) -> float:
        return float(self.scores.mean())

    @property
    def interval(self) -> Interval | None:
        """The middle 95%."""
        defined = self.resampled[~np.isnan(self.resampled)]
        if not len(defined):
            return None
        low, high = np.quantile(defined, [0.025, 0.975]).tolist()
        return low, high

    def minus(self, other: "Bootstrap") -> Difference | None:
        """The p-value comes from the standard error, since counting samples cannot go below 0.001."""
        gap = Bootstrap(self.scores - other.scores, self.resampled - other.resampled)
        if gap.interval is None or math.isnan(gap.mean):
            return None
        error = max(float(np.nanstd(gap.resampled)), 1e-12)
        return Difference(gap.mean, gap.interval, math.erfc(abs(gap.mean) / error / math.sqrt(2)))


def rank_correlation(first: Numbers, second: Numbers) -> float | None:
    """Spearman's, with ties sharing their mean rank. None where either side is constant."""
    return _correlation(_levels(first), _levels(second))


def rank_correlation_interval(first: Numbers, second: Numbers) -> Interval | None:
    return Bootstrap.of_correlation(first[None], second).interval


def percentiles(values: Numbers) -> Numbers:
    """From 0 for the lowest to 1 for the highest."""
    return _centred_ranks(_levels(values)) / max(1, len(values) - 1) + 0.5


def _samples(items: int) -> Iterator[NDArray[np.int64]]:
    random = np.random.default_rng(DEFAULT_SEED)
    return (random.choice(items, items) for _ in range(_RESAMPLES))


def _levels(values: Numbers) -> NDArray[np.intp]:
    return np.unique(values, return_inverse=True)[1]


def _centred_ranks(levels: NDArray[np.intp]) -> NDArray[np.float64]:
    ties = np.bincount(levels)
    return np.asarray((ties.cumsum() - (ties + len(levels)) / 2)[levels])


def _correlation(first: NDArray[np.intp], second: NDArray[np.intp]) -> float | None:
    one, other = _centred_ranks(first), _centred_ranks(second)
    scale = math.sqrt((one @ one) * (other @ other))
    return float(one @ other / scale) if scale else None
