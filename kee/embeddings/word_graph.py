"""Linked pairs of names as a sparse matrix over rows of a vocabulary."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse


class Links(NamedTuple):
    first: NDArray[np.int32]
    second: NDArray[np.int32]
    weight: NDArray[np.float32]

    @classmethod
    def among(cls, words: list[str], pairs: pa.Table) -> "Links":
        """The pairs with both ends among `words`."""
        found = pc.index_in(both_ends(pairs), spellings(words)).fill_null(-1).to_numpy().reshape(2, -1)
        first, second = found % len(words)
        kept = (found >= 0).all(axis=0) & (first != second)
        return cls(first[kept], second[kept], pairs["weight"].to_numpy()[kept].astype(np.float32))

    def matrix(self, size: int) -> sparse.csr_array:
        """Symmetric, with the weights of repeated pairs added."""
        one_way = sparse.csr_array((self.weight, (self.first, self.second)), (size, size))
        return one_way + one_way.T


def both_ends(pairs: pa.Table) -> pa.ChunkedArray:
    """All the heads, then all the tails."""
    return pa.chunked_array([*pairs["head"].chunks, *pairs["tail"].chunks], pairs["head"].type).cast(
        pa.string()
    )


def spellings(words: list[str]) -> pa.Array:
    """The words, then the same in lower case: the graph's "paris" finds "Paris" if that is all there is."""
    exact = pa.array(words, pa.string())
    return pa.concat_arrays([exact, pc.utf8_lower(exact)])
