"""What a thread trains on in one round: thinned text and a pool of negatives, from explicit random state."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kee.embeddings.lanes import kernel
from kee.embeddings.skipgram import Ints, Text
from kee.embeddings.token_cache import LINE_END, TokenCache
from kee.embeddings.vocabulary import Vocabulary
from kee.vectors import Floats

_GOLDEN = 0x9E3779B97F4A7C15
_ALWAYS = 1 << 31
_NEGATIVE_SLOTS_PER_WORD = 32


class Odds(NamedTuple):
    by_token: NDArray[np.uint32]
    """(cache words, 2): the vocabulary row, and the chance of being kept, out of 2**31."""
    negative_table: Ints
    """Each row, in order, as often as its count to the power 0.75 warrants."""
    refunds: Floats
    """By row: see `Text.refunds`."""


def make_odds(cache: TokenCache, vocabulary: Vocabulary, sample: float, negatives: int) -> Odds:
    counts = vocabulary.counts
    share_of_sample = sample * counts.sum() / counts if sample else np.ones(len(counts))
    by_token = np.zeros((len(cache.words), 2), np.uint32)
    by_token[vocabulary.tokens, 0] = np.arange(len(counts))
    by_token[vocabulary.tokens, 1] = np.minimum(np.sqrt(share_of_sample) + share_of_sample, 1) * _ALWAYS
    cumulative = np.cumsum(counts**0.75)
    size = max(1 << 20, _NEGATIVE_SLOTS_PER_WORD * len(counts))
    slots = np.diff(np.rint(cumulative / cumulative[-1] * size).astype(np.int64), prepend=0)
    table = np.repeat(np.arange(len(counts), dtype=np.int32), slots)
    return Odds(by_token, table, (slots * (negatives / size)).astype(np.float32))


@kernel
def thin(tokens: Ints, spans: NDArray[np.int64], odds: Odds, state: int, text: Text, margin: int) -> int:
    """Fill `text` with the kept words of `spans` (start, stop), and return their number."""
    words, lines, refunds = text
    by_token = odds.by_token
    random = np.uint64(state)
    # Up to three blank entries lead, so that groups fall differently even when nothing is thinned.
    at = np.uint64(margin + (state & 3))
    words[:at], lines[:at], refunds[:at] = 0, np.nan, 0
    first, line = at, np.float32(0)
    for span in range(len(spans)):
        for token in tokens[spans[span, 0] : spans[span, 1]]:
            random = random * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
            line += np.float32(token == LINE_END)
            words[at], lines[at] = by_token[np.uint32(token), 0], line
            at += np.uint64(random >> np.uint64(33) < by_token[np.uint32(token), 1])
        line += np.float32(1)
    for kept in range(first, at):
        refunds[kept] = odds.refunds[np.uint32(words[kept])]
    end = np.int64(at)
    words[end : end + margin], lines[end : end + margin], refunds[end : end + margin] = 0, np.nan, 0
    return int(end - margin)


@kernel
def draw_negatives(table: Ints, state: int, count: int) -> Ints:
    """Golden-ratio steps through the table, so that any few neighbours span common and rare words."""
    drawn = np.empty(count, np.int32)
    point, half = np.uint64(state), np.uint64(32)
    for at in range(count):
        point += np.uint64(_GOLDEN)
        drawn[at] = table[(point >> half) * np.uint64(len(table)) >> half]
    return drawn
