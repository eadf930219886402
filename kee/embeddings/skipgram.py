"""The skip-gram kernel.

Four neighbouring words (a group) take one step together, against the words around them and a few
shared negatives (the targets). Pairs are weighted so that the expected gradient is word2vec's, and are
worked on as tiles of 2 or 4 targets x 4 words, which fill one vector: lane 4 * target + word.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kee.embeddings.lanes import (
    CACHE_LINE,
    LANES,
    Lanes,
    add_lanes,
    add_quads,
    fma,
    if_equal,
    if_less,
    inlined,
    kernel,
    load,
    load_spread,
    load_tiled,
    prefetch,
    splat,
    store,
)
from kee.vectors import Floats

GROUP = 4
TILE = LANES // GROUP
"""Targets whose pairs with a group fill one vector."""
MAX_NEGATIVE_WEIGHT = 2
"""Of one shared negative on one word. Fewer, heavier negatives are faster, but rare words suffer."""
NEGATIVE_REUSE = 16
NEGATIVE_CYCLE = 251
"""Groups go round this many of the drawn negatives, which stay in the cache, while the round slides along
the draws so that each is used NEGATIVE_REUSE times."""

Ints = NDArray[np.int32]
Four = tuple[int, int, int, int]
FourLanes = tuple[Lanes, Lanes, Lanes, Lanes]


class Window(NamedTuple):
    reach: int
    """Words on each side of a group that are its targets; even, so that they fill whole tiles."""
    margin: int
    """Entries that the kernel may read, or fetch ahead, on either side of a text."""
    pair_weights: Floats
    """(GROUP + 2 * reach) x GROUP, flat."""
    shared_negatives: int
    negative_weight: float
    """Of one shared negative, for each unit of weight that a word has on its context."""


class Text(NamedTuple):
    """Words kept by subsampling. `window.margin` entries before and after them belong to no line."""

    words: Ints
    lines: Floats
    refunds: Floats
    """How often the word is expected among the negatives of one pair."""


def make_window(size: int, negatives: int) -> Window:
    """word2vec draws a window of 1 to `size` words; here a pair carries its chance of being inside."""
    reach = max(2, size - size % 2)
    distance = np.abs(np.arange(-reach, GROUP + reach)[:, None] - np.arange(GROUP))
    inside = np.where(distance > 0, np.maximum(size + 1 - distance, 0) / size, 0)
    # The farthest pairs lie within reach of only some places in a group, and weigh more there.
    within_reach = np.minimum(GROUP, reach + GROUP - distance) / GROUP
    shared = GROUP * math.ceil(negatives * (size + 1) / MAX_NEGATIVE_WEIGHT / GROUP)
    pair_weights = (inside / within_reach).astype(np.float32).ravel()
    return Window(reach, reach + 3 * GROUP, pair_weights, shared, negatives / shared)


def negatives_needed(length: int, window: Window) -> int:
    return (
        (length // GROUP + 2) * window.shared_negatives // NEGATIVE_REUSE
        + NEGATIVE_CYCLE
        + window.shared_negatives
    )


@inlined
def first_negative(group: int, window: Window) -> int:
    used = group * window.shared_negatives
    return used // NEGATIVE_REUSE + used % NEGATIVE_CYCLE


@inlined
def _sigmoid(x: Lanes) -> Lanes:
    """From the (3, 3) Padé form of exp(x / 4), raised to the fourth; within 2e-6 and exact at 0."""
    high, low = splat(14.0), splat(-14.0)
    x = if_less(high, x, high, if_less(x, low, low, x))
    square = x * x
    even = fma(square, splat(1 / 160), splat(1.0))
    odd = x * fma(square, splat(1 / 7680), splat(1 / 8))
    above, below = even + odd, even - odd
    above, below = above * above, below * below
    above, below = above * above, below * below
    return above / (above + below)


@inlined
def _load_four(weights: Floats, rows: Four, column: int) -> FourLanes:
    return (
        load(weights, rows[0] + column),
        load(weights, rows[1] + column),
        load(weights, rows[2] + column),
        load(weights, rows[3] + column),
    )


@inlined
def _fma_four(a: FourLanes, b: Lanes, c: FourLanes) -> FourLanes:
    return fma(a[0], b, c[0]), fma(a[1], b, c[1]), fma(a[2], b, c[2]), fma(a[3], b, c[3])


@inlined
def _fold_four(sums: FourLanes) -> Lanes:
    return add_lanes(add_lanes(sums[0], sums[1]), add_lanes(sums[2], sums[3]))


@inlined
def _dot_tile(weights: Floats, inputs: Four, targets: NDArray[np.int64], first: int, width: int) -> Lanes:
    zero = splat(0.0)
    a = b = c = d = (zero, zero, zero, zero)
    for column in range(0, width, LANES):
        x = _load_four(weights, inputs, column)
        a = _fma_four(x, load(weights, targets[first] + column), a)
        b = _fma_four(x, load(weights, targets[first + 1] + column), b)
        if TILE == 4:
            c = _fma_four(x, load(weights, targets[first + 2] + column), c)
            d = _fma_four(x, load(weights, targets[first + 3] + column), d)
    dots = add_quads(_fold_four(a), _fold_four(b))
    return add_quads(dots, add_quads(_fold_four(c), _fold_four(d))) if TILE == 4 else dots


@inlined
def _step_target(
    weights: Floats, at: int, x: FourLanes, steps: Floats, first: int, moves: FourLanes
) -> FourLanes:
    """Move one slice of one target, and add its pull on the four words to `moves`."""
    y = load(weights, at)
    g = splat(steps[first]), splat(steps[first + 1]), splat(steps[first + 2]), splat(steps[first + 3])
    store(weights, at, fma(g[3], x[3], fma(g[2], x[2], fma(g[1], x[1], fma(g[0], x[0], y)))))
    return _fma_four(g, y, moves)


@kernel
def train_text(
    weights: Floats, width: int, text: Text, length: int, negatives: Ints, window: Window, rate: float
) -> None:
    """One pass over `length` words.

    `weights` is flat: for each word its input row, then its output row, each `width` long.
    `negatives` holds `negatives_needed` draws.
    """
    words, lines, refunds = text
    contexts = GROUP + 2 * window.reach
    count = contexts + window.shared_negatives
    targets = np.empty(count, np.int64)
    steps = np.empty(count * GROUP, np.float32)
    zero, one = splat(0.0), splat(1.0)
    stride = 2 * width
    for group, start in enumerate(range(window.margin, window.margin + length, GROUP)):
        drawn, drawn_next = first_negative(group, window), first_negative(group + 1, window)
        left = start - window.reach
        inputs = (
            words[start] * stride,
            words[start + 1] * stride,
            words[start + 2] * stride,
            words[start + 3] * stride,
        )
        for target in range(contexts):
            targets[target] = words[np.uint64(left + target)] * stride + width
        for negative in range(window.shared_negatives):
            targets[np.uint64(contexts + negative)] = negatives[np.uint64(drawn + negative)] * stride + width

        for first in range(0, count, TILE):
            store(steps, first * GROUP, _dot_tile(weights, inputs, targets, first, width))
        for negative in range(window.shared_negatives):
            ahead = negatives[np.uint64(drawn_next + negative)] * stride + width
            for column in range(0, width, CACHE_LINE):
                prefetch(weights, ahead + column)

        own_lines, context_weight = load_tiled(lines, start), zero
        for first in range(0, contexts, TILE):
            weight = load(window.pair_weights, first * GROUP) * splat(rate)
            weight = if_equal(load_spread(lines, left + first), own_lines, weight, zero)
            context_weight = context_weight + weight
            # word2vec skips a negative that is the pair's own target; this gives the same on average.
            likelihood = _sigmoid(load(steps, first * GROUP)) * (one - load_spread(refunds, left + first))
            store(steps, first * GROUP, weight * (one - likelihood))
        if TILE == 4:
            context_weight = add_quads(context_weight, context_weight)
        push = add_quads(context_weight, context_weight) * splat(-window.negative_weight)
        for first in range(contexts, count, TILE):
            store(steps, first * GROUP, push * _sigmoid(load(steps, first * GROUP)))

        for column in range(0, width, LANES):
            x, moves = _load_four(weights, inputs, column), (zero, zero, zero, zero)
            # Rows are read again before each write, so a word that occurs twice keeps both of its steps.
            for target in range(count):
                moves = _step_target(weights, targets[target] + column, x, steps, target * GROUP, moves)
            for word in range(GROUP):
                store(weights, inputs[word] + column, load(weights, inputs[word] + column) + moves[word])
                ahead = words[np.uint64(left + contexts + GROUP + word)] * stride + 2 * column
                prefetch(weights, ahead)
                if LANES == CACHE_LINE:
                    prefetch(weights, ahead + LANES)
