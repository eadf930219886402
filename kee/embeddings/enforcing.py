"""The user's own constraints have the last word: their words move, in short steps, until they hold."""

import numpy as np
from numpy.typing import NDArray

from kee.constraint_pool import ConstraintPool, Rule, Sample, Tier, adjacency, distinct, pairs_of
from kee.embeddings.hinge import Batch, train_constraints
from kee.embeddings.lanes import padded_width
from kee.vectors import Floats, unit_rows

MOST_PASSES = 100
MOST_DRAWS = 3_000_000
FIRST_RATE = 0.05
MOST_ROOM = 0.75
"""A margin that passed a cosine of 1 could never be met, and would make its two words the same."""
RIVAL_ROUNDS = 2
RIVAL_WORDS = 50_000
"""A synonym's rival is sought among this many words, from the first on."""
MOST_RIVALLED = 2000
_AHEAD_OF_RIVAL = Rule("Synonym", "", 1.0, 0.05, Tier.SAME, firm=True)


def enforce(matrix: Floats, sample: Sample, background: float) -> None:
    """Margins shrink with the room that the `background` cosine leaves. Moved rows get a length of 1."""
    firm = sample.pool.where(lambda rule: rule.firm)
    if not len(firm):
        return
    _descend(matrix, firm, background)
    synonyms = firm.where(lambda rule: rule.tier == Tier.SAME).rows[:, :2]
    keys = distinct(np.append(synonyms, synonyms[:, ::-1], axis=0) @ np.array([1 << 32, 1]))[:MOST_RIVALLED]
    word, synonym = pairs_of(keys)
    for _ in range(RIVAL_ROUNDS if len(keys) else 0):
        rival = _nearest_stranger(matrix, word, sample.spared)
        rows = np.stack([word, synonym, word, rival, np.full_like(word, len(firm.rules))], axis=1)
        firm = ConstraintPool(np.concatenate([firm.rows, rows[rival >= 0]]), (*firm.rules, _AHEAD_OF_RIVAL))
        _descend(matrix, firm, background)


def _descend(matrix: Floats, pool: ConstraintPool, background: float) -> None:
    present = np.zeros(len(matrix), bool)
    present[pool.rows[:, :4]] = True
    words = np.flatnonzero(present)
    batch = Batch(
        (np.cumsum(present, dtype=np.int32) - 1).take(pool.rows[:, :4]),
        pool.each(lambda rule: rule.moves, np.float32),
        pool.each(lambda rule: rule.margin * (1 - background), np.float32),
        MOST_ROOM,
    )
    dim = matrix.shape[1]
    weights = np.zeros((len(words), 2, padded_width(dim)), np.float32)
    rows = weights[:, 0, :dim]
    rows[:] = unit_rows(matrix[words])
    passes = int(np.clip(MOST_DRAWS // len(pool), 4, MOST_PASSES))
    for done in range(passes):
        train_constraints(weights.ravel(), weights.shape[2], batch, FIRST_RATE * (1 - done / passes))
    moved = np.flatnonzero(np.bincount(batch.words[batch.steps > 0]))
    matrix[words[moved]] = unit_rows(rows[moved])


def _nearest_stranger(
    matrix: Floats, words: NDArray[np.int32], spared: NDArray[np.int64]
) -> NDArray[np.int32]:
    """-1 for a word that is linked to all others."""
    common = unit_rows(matrix[:RIVAL_WORDS])
    barred = adjacency(*pairs_of(spared), len(matrix))[words][:, : len(common)]
    nearest, step = np.empty_like(words), 256
    for start in range(0, len(words), step):
        block = slice(start, start + step)
        cosines = unit_rows(matrix[words[block]]) @ common.T
        cosines[barred[block].nonzero()] = -2
        nearest[block] = np.where(cosines.max(axis=1) > -2, cosines.argmax(axis=1), -1)
    return nearest
