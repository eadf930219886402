"""How much more often than by chance one word follows another in a corpus."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numba import njit
from numpy.typing import NDArray

from kee.solvers.content_words import base_form

WINDOW = 25
# The latest tokens that have rows are kept in a ring, a power of two above the window.
_RING = 32


@dataclass(frozen=True, eq=False)
class Corpus:
    tokens: NDArray[np.int32]
    words: list[str]
    """By token number, as `counts` is."""
    counts: NDArray[np.int64]
    line_end: int


def following(corpus: Corpus, words: Mapping[str, int], known: Mapping[str, float]) -> NDArray[np.float64]:
    """(words, words): the smoothed PMI of a form of the second coming soon after a form of the first."""
    rows = np.array([words.get(base_form(word, known), -1) for word in corpus.words], np.int32)
    seen, windows = _count(corpus.tokens, rows, len(words), corpus.line_end)
    shares = np.bincount(rows + 1, corpus.counts, len(words) + 1)[1:] / corpus.counts.sum()
    return np.asarray(np.log((seen + 1) / (windows * np.outer(shares, shares) + 1)))


@njit(cache=True)
def _count(
    tokens: NDArray[np.int32], rows: NDArray[np.int32], size: int, line_end: int
) -> tuple[NDArray[np.int64], int]:
    """Counts of pairs within a window and a line, among the tokens that have rows, and among all."""
    seen = np.zeros((size, size), np.int64)
    places, recent = np.zeros(_RING, np.int64), np.zeros(_RING, np.int32)
    kept = line_start = windows = 0
    for place in range(len(tokens)):
        if tokens[place] == line_end:
            line_start = place + 1
            continue
        reach = min(place - line_start, WINDOW)
        windows += reach
        row = rows[tokens[place]]
        if row >= 0:
            for earlier in range(kept - 1, -1, -1):
                if earlier < kept - WINDOW or places[earlier % _RING] < place - reach:
                    break
                seen[row, recent[earlier % _RING]] += 1
            places[kept % _RING], recent[kept % _RING] = place, row
            kept += 1
    return seen.T, windows
