"""How much more often than by chance two words stand together in a corpus."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kee.compiling import compiled
from kee.solvers.causal_words import Values, WordPairs
from kee.solvers.content_words import base_form

WINDOW = 25
NEAR = 8
_PRIOR_COUNT = 0.3
# The latest tokens that have rows are kept in a ring, a power of two above the window.
_RING = 32
# Most pairs are not asked about, and a table that fits the cache tells so sooner than a search.
_SIEVE = 1 << 21


@dataclass(frozen=True, eq=False)
class Corpus:
    tokens: NDArray[np.int32]
    words: list[str]
    """By token number, as `counts` is."""
    counts: NDArray[np.int64]
    line_end: int


def together(corpus: Corpus, pairs: WordPairs, known: Mapping[str, float]) -> Values:
    """The mean of two PMIs: for the effect within WINDOW after the cause, and for NEAR in either order.

    Inflected forms count as their dictionary forms.
    """
    index, size = {word: row for row, word in enumerate(pairs.words)}, len(pairs.words)
    rows = np.array([index.get(base_form(word, known), -1) for word in corpus.words], np.int32)
    both_ways = np.stack([pairs.keys, pairs.effects * size + pairs.causes])
    keys, places = np.unique(both_ways, return_inverse=True)
    forwards, backwards = places.reshape(2, -1)
    (after, near), (after_pairs, near_pairs) = _count(corpus.tokens, rows, size, keys, corpus.line_end)
    shares = np.bincount(rows + 1, corpus.counts, size + 1)[1:] / corpus.counts.sum()

    def pmi(seen: NDArray[np.int64], every: int) -> Values:
        expected = every * shares[pairs.causes] * shares[pairs.effects]
        return np.asarray(np.log((seen + _PRIOR_COUNT) / (expected + _PRIOR_COUNT)))

    return (pmi(after[forwards], after_pairs) + pmi(near[forwards] + near[backwards], 2 * near_pairs)) / 2


@compiled()
def _count(
    tokens: NDArray[np.int32], rows: NDArray[np.int32], size: int, keys: NDArray[np.int64], line_end: int
) -> tuple[NDArray[np.int64], tuple[int, int]]:
    """Within a line, for WINDOW and NEAR: the count of each of the sorted `keys`, and that of all pairs.

    A key is the earlier word's row times `size`, plus the later one's.
    """
    seen = np.zeros((2, len(keys)), np.int64)
    firsts = np.searchsorted(keys, np.arange(size + 1) * size)
    wanted = np.zeros(_SIEVE, np.bool_)
    for asked in keys:
        wanted[asked % _SIEVE] = True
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
                before = recent[earlier % _RING]
                key = before * size + row
                if wanted[key % _SIEVE]:
                    found = firsts[before] + np.searchsorted(keys[firsts[before] : firsts[before + 1]], key)
                    if found < len(keys) and keys[found] == key:
                        seen[0, found] += 1
                        seen[1, found] += distance <= NEAR
            places[kept % _RING], recent[kept % _RING] = place, row
            kept += 1
    return seen, (window_pairs, near_pairs)
