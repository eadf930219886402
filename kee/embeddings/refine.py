"""Fits finished vectors to constraints: the last step of `kee train`, and `kee retrofit`'s own method."""

from dataclasses import dataclass

import numpy as np

from kee.constraint_pool import ConstraintPool, Sample
from kee.embeddings.bonds import HARD_NEGATIVE, Pairs, fact_pairs, make_bonds, nearest_strangers, sweep
from kee.embeddings.enforcing import enforce
from kee.embeddings.lanes import padded_width
from kee.embeddings.skipgram import Ints
from kee.vectors import Floats, make_unit, row_lengths, unit_rows

BROAD_WORDS = 2500
"""Public facts on this many words, or on a third of a small vocabulary, reshape the whole space."""
SHAPING_WORDS = 30_000
"""The commonest linked words, from which the shape of the whole space is judged."""
MOST_HARD_WORDS = 20_000
"""Hard negatives are sought among the commonest quarter of the linked words, and no more than these."""
_WORDS_PER_DIMENSION = 10
_BACKGROUND_WORDS = 5000
_MOST_THREADS = 8
_BLOCK_ROWS = 1 << 14


@dataclass(frozen=True)
class Refinement:
    """Tuned on MEN dev and SimVerb."""

    rounds: int = 8
    sweeps: int = 2
    rate: float = 1.15
    softness: float = 0.25
    crowding: float = 0.4
    whitening: float = 0.7
    """0 only centres the vectors; 1 also gives all directions the same variance."""
    text_whitening: float = 0.6
    context: float = 1.0
    """The share of a word's output vector that is added to its input vector."""
    text_share: float = 0.2
    """Added back at the end."""
    hard_negatives: int = 10
    hard_weight: float = 1.0
    hard_goal: float = 0.25


DEFAULT_REFINEMENT = Refinement()


def refine(
    matrix: Floats,
    sample: Sample,
    threads: int,
    context: Floats | None = None,
    how: Refinement = DEFAULT_REFINEMENT,
) -> Floats:
    """Rows keep their lengths. Unless public facts are broad, only the words of the facts move.

    `context` holds skip-gram's output vectors. With them the rows are known to be commonest first; other
    tools' files may be in any order, so there the words with most facts are taken for the commonest.
    """
    result, threads = matrix.copy(), min(threads, _MOST_THREADS)
    if _is_broad(sample.pool, *matrix.shape):
        words, pairs = _renumbered(fact_pairs(sample.pool, 0.0), len(matrix), by_facts=context is None)
        if context is not None:
            result += np.float32(how.context) * context
        _reshape(result, words, pairs, sample, how, threads)
    else:
        _move_linked(result, sample.pool, how, threads)
    enforce(result, sample, _background(result))
    lost = row_lengths(result) == 0  # centring leaves nothing of a word that equals the mean
    result[lost] = matrix[lost]
    result *= (row_lengths(matrix) / np.maximum(row_lengths(result), np.float32(1e-30)))[:, None]
    return result


def _is_broad(pool: ConstraintPool, size: int, dim: int) -> bool:
    reached = np.count_nonzero(np.bincount(pool.rows[pool.each(lambda rule: not rule.firm, bool), 0]))
    return bool(reached >= min(max(size / 3, _WORDS_PER_DIMENSION * dim), BROAD_WORDS))


def _move_linked(matrix: Floats, pool: ConstraintPool, how: Refinement, threads: int) -> None:
    words, pairs = _renumbered(fact_pairs(pool, _background(matrix)), len(matrix))
    anchors = _padded(unit_rows(matrix[words]))
    moved, bonds = anchors.copy(), make_bonds(pairs, len(words), how.crowding)
    # A lone pair has no crowd to steady it, so it takes many short steps.
    for _ in range(2 * how.rounds * how.sweeps):
        sweep(moved, anchors, bonds, how.softness, how.rate / 8, threads)
    matrix[words] = moved[:, : matrix.shape[1]]


def _reshape(
    matrix: Floats, words: Ints, pairs: Pairs, sample: Sample, how: Refinement, threads: int
) -> None:
    before = unit_rows(matrix[words])
    anchors = _whitened(_padded(before), how.text_whitening)
    common = anchors[: min(len(words) // 4, MOST_HARD_WORDS)]
    hard = nearest_strangers(common, words, how.hard_negatives, sample.spared)
    each = np.ones(len(hard[0]), np.float32)
    pushed = Pairs(*hard, -how.hard_weight * each, how.hard_goal * each, HARD_NEGATIVE * each.astype(np.int8))
    pairs = Pairs._make(np.append(pairs[column], pushed[column]) for column in range(len(pairs)))
    moved, bonds = anchors.copy(), make_bonds(pairs, len(words), how.crowding)
    for _ in range(how.rounds):
        for _ in range(how.sweeps):
            sweep(moved, anchors, bonds, how.softness, how.rate, threads)
        # Pulling alone would squeeze the words into ever fewer directions.
        moved = _whitened(moved, how.whitening)
    after = (moved + how.text_share * anchors)[:, : matrix.shape[1]]
    _follow(matrix, before[:SHAPING_WORDS], after[:SHAPING_WORDS])
    matrix[words] = after


def _follow(matrix: Floats, before: Floats, after: Floats) -> None:
    """Move all rows by the affine map that best tells how the linked words moved."""
    centre = before.mean(axis=0)
    before = before - centre
    spread = (before.T @ before).astype(np.float64)
    ridge = (1e-4 * spread.diagonal().mean() + 1e-12) * np.eye(len(spread))
    turn = np.linalg.solve(spread + ridge, before.T @ after).astype(np.float32)
    shift = after.mean(axis=0) - centre @ turn
    for start in range(0, len(matrix), _BLOCK_ROWS):
        block = matrix[start : start + _BLOCK_ROWS]
        block[:] = unit_rows(block) @ turn + shift


def _whitened(unit: Floats, strength: float) -> Floats:
    centre = unit[:SHAPING_WORDS].mean(axis=0)
    common = unit[:SHAPING_WORDS] - centre
    variances, axes = np.linalg.eigh((common.T @ common).astype(np.float64))
    # The floor keeps directions that hold only noise from being blown up.
    gains = (np.maximum(variances / (variances.mean() + 1e-30), 0) + 1e-2) ** (-strength / 2)
    turn = ((axes * gains) @ axes.T).astype(np.float32)
    turned: Floats = unit @ turn
    turned -= centre @ turn
    return make_unit(turned)


def _renumbered(pairs: Pairs, size: int, by_facts: bool = False) -> tuple[Ints, Pairs]:
    """The words of `pairs`, and the pairs as places among those."""
    facts = np.bincount(pairs.first, minlength=size) + np.bincount(pairs.second, minlength=size)
    words = np.flatnonzero(facts).astype(np.int32)
    if by_facts:
        words = words[np.argsort(-facts[words], kind="stable")]
    places = np.zeros(size, np.int32)
    places[words] = np.arange(len(words))
    return words, pairs._replace(first=places[pairs.first], second=places[pairs.second])


def _background(matrix: Floats) -> float:
    """The mean cosine of two words."""
    centre = unit_rows(matrix[:: -(-len(matrix) // _BACKGROUND_WORDS)]).mean(axis=0)
    return float(centre @ centre)


def _padded(matrix: Floats) -> Floats:
    return np.pad(matrix, ((0, 0), (0, padded_width(matrix.shape[1]) - matrix.shape[1])))
