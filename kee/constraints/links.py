"""Facts as integer arrays, and the joins that rules are made of."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kee.constraint_pool import Rows, pair_keys
from kee.graph.settings import PUBLIC_BASES

DERIVED = "derived"
"""Stands for the knowledge base of links that facts only imply."""
IMPLIED = INFLECTION, SAME_CATEGORY, INDIRECT_ANTONYM = ("Inflection", "SameCategory", "IndirectAntonym")

Mask = NDArray[np.bool_]
Numbers = NDArray[np.float64]


class Kind(NamedTuple):
    kb: str
    relation: str

    @property
    def own(self) -> bool:
        """Whether the user supplied it: a file, a rule or an edge drawn in Browser."""
        return self.kb not in PUBLIC_BASES and not (self.kb == DERIVED and self.relation in IMPLIED)


@dataclass(frozen=True, eq=False)
class Links:
    """Pairs of vocabulary rows, each with its weight in the graph and an index into `kinds`."""

    head: Rows
    tail: Rows
    kind: Rows
    weight: Numbers
    kinds: tuple[Kind, ...]

    def __len__(self) -> int:
        return len(self.head)

    def __getitem__(self, rows: Mask | Rows | slice) -> "Links":
        return Links(self.head[rows], self.tail[rows], self.kind[rows], self.weight[rows], self.kinds)

    def __add__(self, more: "Links") -> "Links":
        return Links(
            np.append(self.head, more.head),
            np.append(self.tail, more.tail),
            np.append(self.kind, more.kind + len(self.kinds)),
            np.append(self.weight, more.weight),
            self.kinds + more.kinds,
        )

    def each(self, value: Callable[[Kind], float]) -> Numbers:
        return np.array([value(kind) for kind in self.kinds], float)[self.kind]

    def where(self, test: Callable[[Kind], bool]) -> Mask:
        return np.array([test(kind) for kind in self.kinds], bool)[self.kind]

    def of(self, relation: str, kb: str | None = None) -> "Links":
        return self[self.where(lambda kind: kind.relation == relation and kb in (None, kind.kb))]

    def keys(self) -> NDArray[np.int64]:
        return pair_keys(self.head, self.tail)

    def turned(self, which: Mask) -> "Links":
        head, tail = np.where(which, self.tail, self.head), np.where(which, self.head, self.tail)
        return replace(self, head=head, tail=tail)

    def both_ways(self) -> "Links":
        rows = np.arange(2 * len(self))
        return self[rows // 2].turned(rows % 2 == 1)


class Partners:
    """Draws, for each of many keys, one of the values listed with it, in proportion to their weights."""

    def __init__(self, keys: Rows, values: Rows, weights: Numbers | None = None) -> None:
        order = np.argsort(keys, kind="stable")
        self._values = np.append(values[order], -1)
        self._starts = np.append(0, np.cumsum(np.bincount(keys, minlength=1)))
        self._totals = np.append(0, np.cumsum(np.ones(len(keys)) if weights is None else weights[order]))

    def draw(self, keys: Rows, random: np.random.Generator) -> Rows:
        """-1 for a key that has no values."""
        start, end = self._starts.take(keys, mode="clip"), self._starts.take(keys + 1, mode="clip")
        points = random.uniform(self._totals[start], self._totals[end])
        positions = np.clip(np.searchsorted(self._totals, points, "right") - 1, start, end - 1)
        return np.asarray(self._values[np.where(start < end, positions, -1)])
