from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kee.embeddings.token_cache import TokenCache
from kee.errors import KeeError


@dataclass(frozen=True, eq=False)
class Vocabulary:
    words: list[str]
    """Commonest first, ties in alphabetical order."""
    counts: NDArray[np.int64]
    tokens: NDArray[np.int64]
    """Each word's number in the token cache."""


def choose_vocabulary(cache: TokenCache, min_count: int, phrases: Collection[str] = ()) -> Vocabulary:
    """`phrases` are kept however rare: joining them took those occurrences from their words."""
    kept = cache.counts >= min_count
    if phrases:
        wanted = set(phrases)
        kept |= np.array([word in wanted for word in cache.words]) & (cache.counts > 0)
    tokens = np.array(sorted(np.flatnonzero(kept).tolist(), key=cache.words.__getitem__), np.int64)
    if len(tokens) == 0:
        raise KeeError(
            f"No word occurs {min_count:,} times; the commonest occurs {cache.counts.max():,}. "
            "Lower --min-count or add text."
        )
    tokens = tokens[np.argsort(-cache.counts[tokens], kind="stable")]
    return Vocabulary([cache.words[token] for token in tokens.tolist()], cache.counts[tokens], tokens)
