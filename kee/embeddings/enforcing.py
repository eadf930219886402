"""The user's own constraints have the last word: their words move, in short steps, until they hold."""

import numpy as np

from kee.constraint_pool import ConstraintPool
from kee.embeddings.hinge import Batch, train_constraints
from kee.embeddings.lanes import LANES
from kee.vectors import Floats, unit_rows

MOST_PASSES = 100
MOST_DRAWS = 5_000_000
FIRST_RATE = 0.05


def enforce(matrix: Floats, pool: ConstraintPool, background: float) -> None:
    """Margins shrink with the room that the `background` cosine leaves. Moved rows get a length of 1."""
    firm = ConstraintPool(pool.rows[pool.each(lambda rule: rule.firm, bool)], pool.rules)
    if not len(firm):
        return
    words, places = np.unique(firm.rows[:, :4], return_inverse=True)
    moves = firm.each(lambda rule: rule.moves, np.float32)
    batch = Batch(
        places.reshape(-1, 4).astype(np.int32),
        moves,
        firm.each(lambda rule: rule.margin * (1 - background), np.float32),
    )
    dim = matrix.shape[1]
    weights = np.zeros((len(words), 2, dim + -dim % LANES), np.float32)
    rows = weights[:, 0, :dim]
    rows[:] = unit_rows(matrix[words])
    passes = int(np.clip(MOST_DRAWS // len(firm), 4, MOST_PASSES))
    for done in range(passes):
        train_constraints(weights.ravel(), weights.shape[2], batch, FIRST_RATE * (1 - done / passes))
    moved = np.unique(batch.words[moves > 0])
    matrix[words[moved]] = unit_rows(rows[moved])
