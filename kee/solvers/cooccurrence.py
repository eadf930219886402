"""How much more often than by chance two words stand together in a corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kee.compiling import compiled
from kee.solvers.content_words import base_form

WINDOW = 25
NEAR = 8
_PRIOR_COUNT = 0.3
# The latest tokens that have rows are kept in a ring, a power of two above the window.
_RING = 32


@dataclass(frozen=True, eq=False)
class Corpus:
    tokens: NDArray[np.int32]
    words: list[str]
    """By token number, as `counts` is."""
    counts: NDArray[np.int64]
    line_end: int


def together(corpus: Corpus, words: Sequence[str], known: Mapping[str, float]) -> NDArray[np.float64]:
    """(words, words): the mean of two PMIs, for the second within WINDOW after the first, and for NEAR.

    Inflected forms count as their dictionary forms.
    """
    index = {word: row for row, word in enumerate(words)}
    rows = np.array([index.get(base_form(word, known), -1) for word in corpus.words], np.int32)
    (after, near), (after_pairs, near_pairs) = _count(corpus.tokens, rows, len(words), corpus.line_end)
    shares = np.bincount(rows + 1, corpus.counts, len(words) + 1)[1:] / corpus.counts.sum()

    def pmi(seen: NDArray[np.int64], pairs: int) -> NDArray[np.float64]:
        return np.asarray(np.log((seen + _PRIOR_COUNT) / (pairs * np.outer(shares, shares) + _PRIOR_COUNT)))

    return (pmi(after.T, after_pairs) + pmi(near + near.T, 2 * near_pairs)) / 2


@compiled()
def _count(
    tokens: NDArray[np.int32], rows: NDArray[np.int32], size: int, line_end: int
) -> tuple[NDArray[np.int64], tuple[int, int]]:
    """Within a line, for WINDOW and NEAR: the (later, earlier) pairs that have rows, and all the pairs."""
    seen = np.zeros((2, size, size), np.int64)
    places, recent = np.zeros(_RING, np.int64), np.zeros(_RING, np.int32)
    kept = line_start = window_pairs = near_pairs = 0
    for place in range(len(tokens)):
        if tokens[place] == line_end:
            line_start = place + 1
            continue
        reach = min(place - line_start, WINDOW)
        window_pairs += reach
        near_pairs += min(reach, NEAR)
        row = rows[tokens[place]]
        if row >= 0:
            for earlier in range(kept - 1, max(kept - WINDOW, 0) - 1, -1):
                distance = place - places[earlier % _RING]
                if distance > reach:
                    break
                seen[0, row, recent[earlier % _RING]] += 1
                if distance <= NEAR:
                    seen[1, row, recent[earlier % _RING]] += 1
            places[kept % _RING], recent[kept % _RING] = place, row
            kept += 1
    return seen, (window_pairs, near_pairs)
