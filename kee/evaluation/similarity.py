"""How well cosines follow people's scores for word pairs."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kee.errors import KeeError
from kee.evaluation.accuracy import Comparison
from kee.evaluation.statistics import (
    Interval,
    Numbers,
    percentiles,
    rank_correlation,
    rank_correlation_interval,
)
from kee.files import DEFAULT_ENCODING
from kee.plain_text import plain
from kee.tables import Column, read_table
from kee.vectors import Vectors, unit_rows
from kee.word_pairs import WORD_COLUMNS, pairs_in

WIDEST_GAP = 1 / 3
"""A pair is an error if its cosine and its score place it further apart than this share of the list."""

_UNCOVERED = None, False, None, None, False
_SCORE = Column("score", "sim|similarity.*|simlex.*|human.*|relatedness|rating|mean|gold", numeric=True)


@dataclass(frozen=True, eq=False)
class SimilaritySet:
    pairs: list[tuple[str, str]]
    scores: Numbers


@dataclass(frozen=True)
class ScoredPair:
    id: str
    first: str
    second: str
    score: float
    cosine: float | None
    """None where a word is not in the model."""
    in_constraints: bool
    score_rank: float | None
    """Among the covered pairs, from 0 for the least alike to 1."""
    cosine_rank: float | None
    correct: bool
    cause: str | None = None


@dataclass(frozen=True)
class SimilarityEvaluation:
    model: str
    dataset: str
    total: int
    covered: int
    coverage: float
    spearman: float
    """Over the covered pairs."""
    interval: Interval | None
    in_constraints: int
    spearman_unconstrained: float | None
    """Without the pairs that the model's constraints held; None if too few are left."""
    interval_unconstrained: Interval | None
    items: list[ScoredPair]
    causes: dict[str, int] | None = None
    comparisons: list[Comparison] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    report: Path | None = None


def read_similarity(path: Path, encoding: str = DEFAULT_ENCODING) -> SimilaritySet:
    table = read_table(path, (*WORD_COLUMNS, _SCORE), encoding)
    pairs = [(plain(first), plain(second)) for first, second in pairs_in(table)]
    return SimilaritySet(pairs, np.array(table.values[_SCORE.name].to_pylist()))


def spearman(vectors: Vectors, similarity: SimilaritySet) -> float:
    """Over the pairs whose words are both in the model."""
    covered, _, cosines = _cosines(vectors, similarity)
    return _required_correlation(cosines, similarity.scores[covered], len(covered))


def score_similarity(
    vectors: Vectors, similarity: SimilaritySet, *, names: tuple[str, str]
) -> SimilarityEvaluation:
    """`names` are the model's and the data set's."""
    from kee.constraint_pool import in_constraints

    covered, rows, cosines = _cosines(vectors, similarity)
    scores = similarity.scores[covered]
    correlation = _required_correlation(cosines, scores, len(covered))
    interval = rank_correlation_interval(cosines, scores)
    used = in_constraints(vectors, rows[:, 0], rows[:, 1])
    unused = cosines[~used], scores[~used]
    ranks = percentiles(scores), percentiles(cosines)
    columns = cosines, used, *ranks, abs(ranks[0] - ranks[1]) <= WIDEST_GAP
    found = zip(*(column.tolist() for column in columns), strict=True)
    listed = zip(similarity.pairs, similarity.scores.tolist(), covered, strict=True)
    return SimilarityEvaluation(
        *names,
        total=len(covered),
        covered=len(rows),
        coverage=len(rows) / len(covered),
        spearman=correlation,
        interval=interval,
        in_constraints=int(used.sum()),
        spearman_unconstrained=rank_correlation(*unused),
        interval_unconstrained=rank_correlation_interval(*unused) if used.any() else interval,
        items=[
            ScoredPair(str(number), *pair, score, *(next(found) if known else _UNCOVERED))
            for number, (pair, score, known) in enumerate(listed, 1)
        ],
    )


def _cosines(
    vectors: Vectors, similarity: SimilaritySet
) -> tuple[NDArray[np.bool_], NDArray[np.int64], Numbers]:
    """Which pairs are covered, and the rows and cosines of those."""
    found = [(vectors.find(first), vectors.find(second)) for first, second in similarity.pairs]
    rows = np.array([pair for pair in found if None not in pair], np.int64).reshape(-1, 2)
    cosines = unit_rows(vectors.matrix[rows]).prod(axis=1).sum(axis=1)
    return np.array([None not in pair for pair in found]), rows, cosines


def _required_correlation(cosines: Numbers, scores: Numbers, total: int) -> float:
    correlation = rank_correlation(cosines, scores)
    if correlation is None:
        raise KeeError(
            f"The model has both words of {len(scores):,} of the {total:,} pairs, and a correlation needs "
            "two or more with different scores and cosines. Use another set or a larger vocabulary."
        )
    return correlation
