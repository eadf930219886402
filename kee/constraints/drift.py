"""How far knowledge moved the words that it says nothing of. Only cosines count, so turning is no drift."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kee.constraint_pool import Rows, pairs_of
from kee.vectors import Floats, Vectors, unit_rows

WITNESSES = 1000
NEIGHBOURS = 10
_FEWEST = 3


@dataclass(frozen=True)
class Drift:
    against: str
    words: int
    """The commonest words outside all constraints; the figures are over the pairs among them."""
    cosine_change: float
    """Mean, without its sign."""
    correlation: float
    neighbours_kept: float
    """The share of each word's ten nearest, among these words, that still are."""


def witnesses(constrained_pairs: NDArray[np.int64], before: Floats) -> dict[str, NDArray[Any]]:
    """Extras that let an audit compare with `before` when it is gone."""
    rows = _unconstrained(constrained_pairs, len(before))[:WITNESSES]
    return {"witness_rows": rows, "witness_vectors": before[rows]}


def measure_drift(vectors: Vectors, against: tuple[str, Vectors] | None) -> Drift | None:
    if against:
        name, other = f"the model {against[0]!r}", against[1]
        free = _unconstrained(vectors.extras["constrained_pairs"], len(vectors.words)).tolist()
        rows = np.array([row for row in free if vectors.words[row] in other.index][:WITNESSES], int)
        before = other.matrix[[other.index[vectors.words[row]] for row in rows]]
    elif "witness_rows" in vectors.extras:
        name = "the vectors before refinement" if "training" in vectors.record else "the source vectors"
        rows, before = vectors.extras["witness_rows"], vectors.extras["witness_vectors"]
    else:
        return None
    if len(rows) < _FEWEST:
        return None
    old, new = (unit @ unit.T for unit in (unit_rows(before), unit_rows(vectors.matrix[rows])))
    pairs = np.triu_indices(len(rows), 1)
    old_pairs, new_pairs = (unit_rows(table[pairs] - table[pairs].mean()) for table in (old, new))
    count = min(NEIGHBOURS, len(rows) - 1)
    old_near, new_near = (np.argsort(-table, axis=1)[:, 1 : count + 1] for table in (old, new))
    return Drift(
        name,
        len(rows),
        cosine_change=float(np.abs(new - old)[pairs].mean()),
        correlation=float(np.clip(old_pairs @ new_pairs, -1, 1)),
        neighbours_kept=float((old_near[:, :, None] == new_near[:, None, :]).any(axis=2).mean()),
    )


def _unconstrained(constrained_pairs: NDArray[np.int64], size: int) -> Rows:
    ends = np.append(*pairs_of(constrained_pairs))
    return np.flatnonzero(np.bincount(ends, minlength=size)[:size] == 0)
