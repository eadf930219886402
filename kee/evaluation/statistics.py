"""Intervals and rank correlation. They avoid scipy.stats, which is slower to import than to run."""

import math

import numpy as np
from numpy.typing import NDArray

from kee.settings import DEFAULT_SEED

Interval = tuple[float, float]
Numbers = NDArray[np.floating]

_Z_95 = 1.959963984540054
_RESAMPLES = 1000


def wilson_interval(correct: int, total: int) -> Interval:
    centre = correct + _Z_95**2 / 2
    spread = _Z_95 * math.sqrt(correct * (total - correct) / total + _Z_95**2 / 4)
    scale = total + _Z_95**2
    return max(0.0, (centre - spread) / scale), min(1.0, (centre + spread) / scale)


def rank_correlation(first: Numbers, second: Numbers) -> float | None:
    """Spearman's, with ties sharing their mean rank. None where either side is constant."""
    return _correlation(_levels(first), _levels(second))


def rank_correlation_interval(first: Numbers, second: Numbers) -> Interval | None:
    """The middle 95% of a seeded bootstrap over the pairs."""
    one, other = _levels(first), _levels(second)
    random = np.random.default_rng(DEFAULT_SEED)
    samples = (random.choice(len(one), len(one)) for _ in range(_RESAMPLES))
    values = [value for sample in samples if (value := _correlation(one[sample], other[sample])) is not None]
    if not values:
        return None
    low, high = np.quantile(values, [0.025, 0.975]).tolist()
    return low, high


def _levels(values: Numbers) -> NDArray[np.intp]:
    return np.unique(values, return_inverse=True)[1]


def _centred_ranks(levels: NDArray[np.intp]) -> NDArray[np.float64]:
    ties = np.bincount(levels)
    return np.asarray((ties.cumsum() - (ties + len(levels)) / 2)[levels])


def _correlation(first: NDArray[np.intp], second: NDArray[np.intp]) -> float | None:
    one, other = _centred_ranks(first), _centred_ranks(second)
    scale = math.sqrt((one @ one) * (other @ other))
    return float(one @ other / scale) if scale else None
