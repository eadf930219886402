"""Two solvers or models on the same items: which flipped, and whether the difference is more than chance."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kee.errors import KeeError
from kee.evaluation.accuracy import Comparison, Evaluation
from kee.evaluation.similarity import SimilarityEvaluation
from kee.evaluation.statistics import Bootstrap, Difference, accuracy_difference

Result = Evaluation | SimilarityEvaluation


def with_comparisons(results: Sequence[Result]) -> Result:
    """The first, compared with each of the others, whose notes it takes too."""
    notes = list(dict.fromkeys(note for result in results for note in result.notes))
    return replace(results[0], comparisons=[_compare(results[0], one) for one in results[1:]], notes=notes)


def _compare(result: Result, other: Result) -> Comparison:
    right = [item.correct for item in other.items]
    marks = [(result.items[at].id, result.items[at].correct, theirs) for at, theirs in enumerate(right)]
    gained = [id for id, mine, theirs in marks if mine and not theirs]
    lost = [id for id, mine, theirs in marks if theirs and not mine]
    if isinstance(result, SimilarityEvaluation) and isinstance(other, SimilarityEvaluation):
        difference, solver, score = _correlation_difference(result, other), None, other.spearman
    else:
        assert isinstance(other, Evaluation)
        difference = accuracy_difference(len(gained), len(lost), result.total)
        solver, score = other.solver, other.accuracy
    return Comparison(
        **vars(difference), solver=solver, model=other.model, score=score, gained=gained, lost=lost
    )


def _correlation_difference(result: SimilarityEvaluation, other: SimilarityEvaluation) -> Difference:
    """Over the pairs that both models cover."""
    rows = [(a.score, a.cosine, b.cosine) for a, b in zip(result.items, other.items, strict=True)]
    scores, *cosines = np.array([row for row in rows if None not in row]).reshape(-1, 3).T
    mine, theirs = (Bootstrap.of_correlation(side[None], scores) for side in cosines)
    if difference := mine.minus(theirs):
        return difference
    raise KeeError(
        f"The models {result.model!r} and {other.model!r} both cover only {len(scores):,} pairs of "
        f"{result.dataset}, too few to compare. Use another set."
    )
