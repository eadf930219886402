"""Words that are not linked to a given word: seeded candidates, kept where the graph has no link."""

import numpy as np
from numpy.typing import NDArray

from kee.constraint_pool import Rows, among, distinct, pairs_of, unordered
from kee.constraints.lexicon import Lexicon
from kee.constraints.queries import Source

ATTEMPTS = 12


class Strangers:
    def __init__(self, source: Source, lexicon: Lexicon, random: np.random.Generator) -> None:
        self._source, self._lexicon, self._random = source, lexicon, random
        self.barred = np.empty(0, np.int64)
        """The sorted keys of pairs to avoid whatever the graph says: derived links and held-out pairs."""
        self._drawn = [np.empty(0, np.int64)]

    def bar(self, keys: NDArray[np.int64]) -> None:
        self.barred = distinct(np.append(self.barred, keys))

    def draw(self, words: Rows, candidates: Rows) -> Rows:
        """One of `candidates` for each of `words`; -1 where all those tried were linked."""
        strangers = np.full(len(words), -1, np.int32)
        waiting = np.arange(len(words) if len(candidates) else 0)
        for _ in range(ATTEMPTS):
            tried, first = self._random.choice(candidates, len(waiting)), words[waiting]
            free = (tried != first) & ~among(self.barred, first, tried)
            strangers[waiting[free]] = tried[free]
            waiting = waiting[~free]
        self._drawn.append(unordered(words, strangers)[strangers >= 0])
        return strangers

    def verify(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The sorted keys of all pairs drawn, and of those among them that the graph links after all.

        The graph is asked once, because a question costs a scan of all edges however few pairs it has.
        """
        drawn, source = distinct(np.concatenate(self._drawn)), self._source
        if not source.kbs:
            return drawn, drawn[:0]
        first, second = pairs_of(drawn)
        return drawn, drawn[~source.store.unlinked(self._lexicon.graph_names, first, second, source.kbs)]
