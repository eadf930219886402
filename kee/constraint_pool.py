"""What the constraint rules hand to the trainer."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Rule:
    name: str
    kb: str
    weight: float
    margin: float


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

    def batches(self, size: int) -> Iterator[NDArray[np.int32]]:
        for start in range(0, len(self), size):
            yield self.rows[start : start + size]


NO_CONSTRAINTS = ConstraintPool(np.empty((0, 5), np.int32), ())
