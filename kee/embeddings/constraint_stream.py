"""Deals a pool of constraints out in batches, evenly through each epoch."""

import math

import numpy as np

from kee.constraint_pool import ConstraintPool
from kee.embeddings.hinge import Batch
from kee.embeddings.lanes import kernel
from kee.embeddings.skipgram import Ints
from kee.vectors import Floats

MAX_STEP = 16
"""A heavier constraint is drawn several times instead, so that one step cannot throw a word far."""
MAX_ORDER = 1 << 23


class ConstraintStream:
    """In an epoch, each word of a constraint gets its gradient times the rule's weight and its emphasis."""

    def __init__(self, pool: ConstraintPool, emphasis: Floats, seed: int) -> None:
        self._rows = np.ascontiguousarray(pool.rows)
        rules = [(rule.weight, rule.margin, *rule.moves) for rule in pool.rules]
        self._rules = np.array(rules, np.float32).reshape(-1, 6)
        load = self._rules[pool.rows[:, 4], 0] * np.maximum.reduce([emphasis[row] for row in pool.rows.T[:4]])
        self._passes = max(1, math.ceil(load.sum(dtype=np.float64) / MAX_STEP / max(MAX_ORDER, len(pool))))
        self._copies = np.ceil(load / (MAX_STEP * self._passes)).astype(np.int32)
        self._emphasis = emphasis / np.float32(self._passes)
        self._order = np.repeat(np.arange(len(pool), dtype=np.int32), self._copies)
        if self._copies.max(initial=0) > 1:
            np.random.default_rng(seed).shuffle(self._order)

    @property
    def draws(self) -> int:
        """In one epoch."""
        return len(self._order) * self._passes

    def batch(self, part: int, parts: int, length: int = 1) -> Batch:
        """With an epoch cut into `parts`, the draws of `length` of them, from `part` on."""
        start, stop = self.draws * part // parts, self.draws * (part + length) // parts
        size = stop - start
        batch = Batch(
            np.empty((size, 4), np.int32), np.empty((size, 4), np.float32), np.empty(size, np.float32)
        )
        _fill(batch, start, self._order, self._rows, self._copies, self._rules, self._emphasis)
        return batch


@kernel
def _fill(
    batch: Batch, start: int, order: Ints, rows: Ints, copies: Ints, rules: Floats, emphasis: Floats
) -> None:
    words, steps, margins, _ = batch
    for draw in range(len(margins)):
        row = order[(start + draw) % len(order)]
        weight, margins[draw] = rules[rows[row, 4], 0] / copies[row], rules[rows[row, 4], 1]
        for word in range(4):
            words[draw, word] = rows[row, word]
            steps[draw, word] = weight * emphasis[rows[row, word]] * rules[rows[row, 4], 2 + word]
