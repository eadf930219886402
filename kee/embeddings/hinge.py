"""The constraint kernel: descent on max(0, margin + cos(c, d) - cos(a, b))."""

from typing import NamedTuple

import numpy as np

from kee.embeddings.lanes import LANES, fma, inlined, kernel, load, prefetch, splat, store, total
from kee.embeddings.skipgram import Ints
from kee.vectors import Floats

_DRAWS_AHEAD = 2


class Batch(NamedTuple):
    words: Ints
    """(draws, 4): a, b, c, d."""
    steps: Floats
    """(draws, 4): how far each of the four moves along its gradient, at a rate of 1."""
    margins: Floats
    most_room: float = 0.0
    """If above 0, a margin over a pair that stays still is at most this share of the room above it."""


@inlined
def _cosine_gradient(
    weights: Floats, first: int, second: int, width: int
) -> tuple[float, float, float, float]:
    """The cosine; then its gradient on either row is `cross` times the other less its `own` times itself."""
    both = first_square = second_square = splat(0.0)
    for column in range(0, width, LANES):
        x, y = load(weights, first + column), load(weights, second + column)
        both, first_square, second_square = fma(x, y, both), fma(x, x, first_square), fma(y, y, second_square)
    first_length, second_length = total(first_square) + 1e-20, total(second_square) + 1e-20
    cross = 1 / np.sqrt(first_length * second_length)
    cosine = total(both) * cross
    return cosine, cross, cosine / first_length, cosine / second_length


@kernel
def train_constraints(weights: Floats, width: int, batch: Batch, rate: float) -> None:
    """`weights` is laid out as for `train_text`; only input rows move."""
    words, steps, margins, most_room = batch
    stride = 2 * width
    for draw in range(len(words)):
        for word in range(4):
            ahead = words[min(draw + _DRAWS_AHEAD, len(words) - 1), word] * stride
            for column in range(0, width, LANES):
                prefetch(weights, ahead + column)
        a, b, c, d = (
            words[draw, 0] * stride,
            words[draw, 1] * stride,
            words[draw, 2] * stride,
            words[draw, 3] * stride,
        )
        near, near_cross, a_own, b_own = _cosine_gradient(weights, a, b, width)
        far, far_cross, c_own, d_own = _cosine_gradient(weights, c, d, width)
        margin = margins[draw]
        if most_room and not steps[draw, 2]:
            margin = min(margin, np.float32(most_room * (1 - far)))
        if margin + far - near <= 0:
            continue
        for column in range(0, width, LANES):
            xa, xb = load(weights, a + column), load(weights, b + column)
            xc, xd = load(weights, c + column), load(weights, d + column)
            rows = a, b, c, d
            gradients = (
                xb * splat(near_cross) - xa * splat(a_own),
                xa * splat(near_cross) - xb * splat(b_own),
                xc * splat(c_own) - xd * splat(far_cross),
                xd * splat(d_own) - xc * splat(far_cross),
            )
            for word in range(4):
                at = rows[word] + column
                store(weights, at, fma(gradients[word], splat(steps[draw, word] * rate), load(weights, at)))
