"""FOFE features: z(t) = 0.7 z(t-1) + e(t) on each side of a mention, projected by the vectors."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from kee.solvers.mentions import without_clitic
from kee.vectors import Floats, Vectors, unit_rows

FORGETTING = 0.7
# Words further off weigh less than float32 can add to the nearest one.
REACH = 46
_STEPS = np.arange(REACH)
_WEIGHTS = (FORGETTING**_STEPS).astype(np.float32)

Spans = NDArray[np.int64]
"""(mentions, 2): where each starts and ends, among the words of all passages."""


class Contexts:
    """Passages laid end to end, with a gap between them that no context reaches across."""

    def __init__(self, vectors: Vectors, passages: Iterable[Sequence[str]]) -> None:
        gap = [""] * REACH
        numbers: dict[str, int] = defaultdict(count().__next__)
        starts, text = [], [numbers[word] for word in gap]
        for words in passages:
            starts.append(len(text))
            text += map(numbers.__getitem__, chain(words, gap))
        self.starts = starts
        """Add a passage's start to a span within it."""
        self._text = np.array(text, np.int32)
        self._words = list(numbers)
        rows = np.array([_row(vectors, word) for word in self._words])
        self._table = unit_rows(vectors.matrix[rows]) * (rows >= 0)[:, None]
        self.known_share = float((rows >= 0)[self._text].sum() / max(1, np.count_nonzero(self._text)))

    def features(self, spans: Spans) -> Floats:
        """(mentions, 2 * dim): the left context, then the right. An unknown word adds nothing."""
        words = self._neighbours(spans).ravel()
        sides = 2 * len(spans)
        codes = csr_array(
            (np.tile(_WEIGHTS, sides), words, np.arange(sides + 1, dtype=np.int32) * REACH),
            shape=(sides, len(self._words)),
        )
        return np.asarray(codes @ self._table).reshape(len(spans), -1)

    def contributions(self, span: Spans, direction: Floats) -> dict[str, float]:
        """Each context word's part of the dot product of one mention's features with `direction`."""
        words = self._neighbours(span[None])[0]
        parts = np.einsum("swd,sd,w->sw", self._table[words], direction.reshape(2, -1), _WEIGHTS)
        totals: dict[str, float] = defaultdict(float)
        for word, part in zip(words.ravel().tolist(), parts.ravel().tolist(), strict=True):
            totals[self._words[word]] += part
        return totals

    def _neighbours(self, spans: Spans) -> NDArray[np.int32]:
        """(mentions, 2, REACH), nearest first."""
        return self._text[np.stack([spans[:, :1] - 1 - _STEPS, spans[:, 1:] + _STEPS], axis=1)]


def _row(vectors: Vectors, word: str) -> int:
    rows = (vectors.find(form) for form in (word, without_clitic(word)) if form)
    return next((row for row in rows if row is not None), -1)
