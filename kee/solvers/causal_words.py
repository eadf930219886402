"""The pairs of a cause word and an effect word that some problems ask about."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Values = NDArray[np.float64]
"""One for each pair."""
_AT_ONCE = 2000


@dataclass(frozen=True, eq=False)
class WordPairs:
    words: list[str]
    keys: NDArray[np.int64]
    """Sorted, each once: the cause's row in `words` times their number, plus the effect's."""

    @property
    def causes(self) -> NDArray[np.int64]:
        return self.keys // len(self.words)

    @property
    def effects(self) -> NDArray[np.int64]:
        return self.keys % len(self.words)

    def rows(self, pair: int) -> tuple[int, int]:
        return divmod(int(self.keys[pair]), len(self.words))

    def names(self, pair: int) -> tuple[str, str]:
        cause, effect = self.rows(pair)
        return self.words[cause], self.words[effect]

    def products(self, of_causes: csr_array, of_effects: csr_array) -> Values:
        """Each pair's cell of `of_causes @ of_effects.T`, whose other cells are far too many to fill."""
        parts = []
        for keys in np.array_split(self.keys, math.ceil(len(self.keys) / _AT_ONCE)):
            (causes, rows), (effects, columns) = (
                np.unique(side, return_inverse=True) for side in np.divmod(keys, len(self.words))
            )
            parts.append((of_causes[causes] @ of_effects[effects].T).toarray()[rows, columns])
        return np.concatenate(parts)
