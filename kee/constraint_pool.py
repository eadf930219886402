"""What the constraint rules hand to the trainer."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from kee.vectors import Floats, Vectors, unit_rows

if TYPE_CHECKING:
    from scipy import sparse

Rows = NDArray[np.integer[Any]]


class Tier(IntEnum):
    """What a row states. Up to RELATED, (a, b) is a fact and d is a stranger: a word not linked to a."""

    FORM = 0
    SAME = 1
    BROADER = 2
    RELATED = 3
    OPPOSITE = 4  # (c, d) is the fact, and b the stranger
    ORDER = 5  # both pairs count


@dataclass(frozen=True)
class Rule:
    name: str
    kb: str
    weight: float
    margin: float
    tier: Tier = Tier.ORDER
    firm: bool = False
    """The user's own: its rows are enforced after all others."""

    @property
    def moves(self) -> tuple[bool, bool, bool, bool]:
        """Which of a, b, c, d follow the gradient. A stranger's pair is only the yardstick."""
        near, far = self.tier != Tier.OPPOSITE, self.tier >= Tier.OPPOSITE
        return near, near, far, far


@dataclass(frozen=True, eq=False)
class ConstraintPool:
    """A row (a, b, c, d, rule) costs weight * max(0, margin + cos(c, d) - cos(a, b))."""

    rows: NDArray[np.int32]
    """(constraints, 5): four vocabulary rows and an index into `rules`."""
    rules: tuple[Rule, ...]

    def __len__(self) -> int:
        return len(self.rows)

    def digest(self) -> str:
        return hashlib.sha256(repr(self.rules).encode() + self.rows.tobytes()).hexdigest()

    def each(self, value: Callable[[Rule], Any], kind: DTypeLike) -> NDArray[Any]:
        """`value` of each row's rule."""
        return np.array([value(rule) for rule in self.rules], kind).take(self.rows[:, 4], axis=0)

    def where(self, test: Callable[[Rule], bool]) -> "ConstraintPool":
        return ConstraintPool(self.rows.compress(self.each(test, bool), axis=0), self.rules)

    def satisfied(self, matrix: Floats) -> NDArray[np.bool_]:
        """For each row, whether cos(a, b) > cos(c, d)."""
        a, b, c, d, _ = self.rows.T
        return cosines(matrix, a, b) > cosines(matrix, c, d)

    def satisfaction(self, matrix: Floats) -> float | None:
        return float(self.satisfied(matrix).mean()) if len(self) else None


NO_CONSTRAINTS = ConstraintPool(np.empty((0, 5), np.int32), ())


@dataclass(frozen=True, eq=False)
class Sample:
    """One run's constraints, shuffled."""

    pool: ConstraintPool = NO_CONSTRAINTS
    held_out: ConstraintPool = NO_CONSTRAINTS
    """From facts that `pool` never uses."""
    record: dict[str, Any] = field(default_factory=dict)
    """Stored as the model's record["knowledge"]."""
    extras: dict[str, NDArray[Any]] = field(default_factory=dict)
    """Stored as the model's extras."""
    spared: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64))
    """The sorted keys of pairs that are no strangers: linked, derived or held out."""


def cosines(matrix: Floats, first: Rows, second: Rows) -> Floats:
    result = np.empty(len(first), np.float32)
    for start in range(0, len(first), 4096):
        part = slice(start, start + 4096)
        result[part] = np.einsum("ij,ij->i", unit_rows(matrix[first[part]]), unit_rows(matrix[second[part]]))
    return result


def unordered(first: Rows, second: Rows) -> NDArray[np.int64]:
    """One number for each pair, the same in either order."""
    return np.asarray(np.minimum(first, second).astype(np.int64) << 32 | np.maximum(first, second))


def pairs_of(keys: NDArray[np.int64]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    return (keys >> 32).astype(np.int32), keys.astype(np.int32)


def adjacency(first: Rows, second: Rows, size: int) -> "sparse.csr_array":
    """True for the pairs, in either order, and for each word with itself."""
    from scipy import sparse

    links = sparse.csr_array((np.ones(len(first), bool), (first, second)), (size, size))
    return (links + links.T + sparse.eye_array(size, dtype=bool)).tocsr()


def distinct(keys: NDArray[np.int64]) -> NDArray[np.int64]:
    keys = np.sort(keys)  # several times faster than np.unique's hashing
    return np.asarray(keys[np.diff(keys, prepend=-1) != 0])


def pair_keys(first: Rows, second: Rows) -> NDArray[np.int64]:
    """The distinct pairs, sorted, as `among` needs them."""
    return distinct(unordered(first, second))


def among(keys: NDArray[np.int64], first: Rows, second: Rows) -> NDArray[np.bool_]:
    wanted = unordered(first, second)
    found = np.zeros(len(wanted), bool)
    if len(keys):
        order = np.argsort(wanted)  # a sorted search stays in the cache
        found[order] = keys.take(np.searchsorted(keys, wanted[order]), mode="clip") == wanted[order]
    return found


def in_constraints(vectors: Vectors, first: Rows, second: Rows) -> NDArray[np.bool_]:
    """Which pairs of rows were drawn together or pushed apart on the strength of a fact."""
    keys = vectors.extras.get("constrained_pairs", np.empty(0, np.int64))
    return among(keys, np.asarray(first, np.int64), np.asarray(second, np.int64))
