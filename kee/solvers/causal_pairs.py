"""One knowledge base's causes and effects, as counts between words."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from kee.causality import causal_strength
from kee.solvers.causal_words import Values, WordPairs
from kee.solvers.content_words import content_words
from kee.vectors import Floats, Vectors, unit_rows

NEIGHBOURS = 30
_CLOSENESS_POWER = 4
_PRIOR_COUNT = 0.5
_WORDS_AT_ONCE = 512


class CausalEdge(NamedTuple):
    cause: str
    effect: str
    cause_negated: bool
    effect_negated: bool
    times: int

    def __str__(self) -> str:
        return f"{'not ' * self.cause_negated}{self.cause} -> {'not ' * self.effect_negated}{self.effect}"


class Meanings:
    """Centred unit vectors, since the direction that all words share says nothing of any."""

    def __init__(self, vectors: Vectors) -> None:
        self._vectors = vectors
        self._centre = vectors.matrix[:50_000].mean(axis=0)

    def of(self, words: Sequence[str]) -> Floats:
        """Zeros for a word that the model lacks."""
        rows = np.array([self._vectors.index.get(word, -1) for word in words], int)
        return unit_rows((self._vectors.matrix[rows] - self._centre) * (rows >= 0)[:, None])


class CausalPairs:
    def __init__(self, edges: Sequence[CausalEdge], known: Mapping[str, float]) -> None:
        """An edge between phrases is shared among the pairs of their content words."""
        self._index: dict[str, int] = {}
        parts = {
            name: [self._index.setdefault(word, len(self._index)) for word in content_words(name, known)]
            for name in sorted({name for edge in edges for name in edge[:2]})
        }
        shares: dict[tuple[int, int], float] = {}
        self._best_edge: dict[tuple[int, int], CausalEdge] = {}
        for edge in sorted(edges, key=lambda edge: (edge.times, -len(edge.cause + edge.effect), edge)):
            pairs = [(cause, effect) for cause in parts[edge.cause] for effect in parts[edge.effect]]
            for pair in pairs:
                if pair[0] != pair[1]:
                    shares[pair] = shares.get(pair, 0) + edge.times / len(pairs) ** 0.5
                    self._best_edge[pair] = edge
        self._effects: dict[int, dict[int, float]] = {}
        """The same counts by cause, since slicing a sparse array takes longer than a citation."""
        for (cause, effect), share in shares.items():
            self._effects.setdefault(cause, {})[effect] = share
        places = tuple(np.array(list(shares), int).reshape(-1, 2).T)
        size = len(self._index) + 1  # the last row stays empty, for words that the edges lack
        self._counts = csr_array((list(shares.values()), places), (size, size), float)

    def itself(self, words: Sequence[str]) -> csr_array:
        """(words, own words): a view in which each word stands for itself alone."""
        columns = [self._index.get(word, len(self._index)) for word in words]
        shape = (len(words), self._counts.shape[0])
        return csr_array((np.ones(len(words)), columns, np.arange(len(words) + 1)), shape)

    def neighbours(self, words: Sequence[str], meanings: Meanings) -> csr_array:
        """A view in which the nearest words of the edges stand for each word too."""
        own, blocks = meanings.of([*self._index, ""]), []
        count = min(NEIGHBOURS, len(own))
        for start in range(0, len(words), _WORDS_AT_ONCE):
            cosines = meanings.of(words[start : start + _WORDS_AT_ONCE]) @ own.T
            nearest = np.argpartition(cosines, -count, axis=1)[:, -count:]
            closeness = np.maximum(np.take_along_axis(cosines, nearest, axis=1), 0) ** _CLOSENESS_POWER
            starts = np.arange(len(cosines) + 1) * count
            blocks.append(csr_array((closeness.ravel(), nearest.ravel(), starts), cosines.shape))
        return vstack(blocks).maximum(self.itself(words))

    def strength(self, view: csr_array, pairs: WordPairs) -> Values:
        """From 0 to 1: the causal strength that `kee mine` writes, over all roles."""
        return causal_strength(*self._seen_and_expected(view, pairs))

    def lift(self, view: csr_array, pairs: WordPairs) -> Values:
        """The log of how much more often than by chance the one leads to the other."""
        seen, expected = self._seen_and_expected(view, pairs)
        return np.asarray(np.log((seen + _PRIOR_COUNT) / (expected + _PRIOR_COUNT)))

    def support(self, view: csr_array, cause: int, effect: int) -> CausalEdge | None:
        """The edge that does most to join two rows of a view."""
        causes, effects = (slice(*view.indptr[row : row + 2]) for row in (cause, effect))
        best, most = None, 0.0
        near = list(zip(view.indices[effects].tolist(), view.data[effects].tolist(), strict=True))
        for first, weight in zip(view.indices[causes].tolist(), view.data[causes].tolist(), strict=True):
            counts = self._effects.get(first, {})
            for second, other in near:
                if second in counts and (share := counts[second] * weight * other) > most:
                    best, most = self._best_edge[first, second], share
        return best

    def _seen_and_expected(self, view: csr_array, pairs: WordPairs) -> tuple[Values, Values]:
        counts = self._counts
        expected = (view @ counts.sum(axis=1))[pairs.causes] * (view @ counts.sum(axis=0))[pairs.effects]
        return pairs.products(view @ counts, view), expected / max(counts.sum(), 1)
