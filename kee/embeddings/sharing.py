"""How threads share the weights without a race, and so repeatably.

Each thread first marks the words of its round. A word that only one thread marked is trained in place.
A word that several marked is copied to private rows for each, and their changes are merged, in thread
order, once all have finished. So memory grows with the round, not with the vocabulary.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kee.embeddings.lanes import LANES, count_bits, fma, inlined, kernel, load, prefetch, splat, store, total
from kee.embeddings.skipgram import Ints
from kee.vectors import Floats

Bits = NDArray[np.uint64]

_ONE = np.uint64(1)


class Loans(NamedTuple):
    """Both are (threads, blocks), a block being 64 words."""

    borrowed: Bits
    first_slot: NDArray[np.int64]
    """Where a thread keeps its copy of the block's first borrowed word; the next ones follow it."""


def damping(sum_of_squares: Any, square_of_sum: Any) -> Any:
    """What to scale the sum of several changes to one row by.

    Unrelated changes add up. Changes that agree each corrected the same error, so they are averaged:
    their plain sum would overshoot, and with many threads diverge.
    """
    return sum_of_squares / np.maximum(np.maximum(square_of_sum, sum_of_squares), np.float32(1e-30))


_damping = inlined(damping)


@inlined
def _lowest(bits: np.uint64) -> int:
    return int(count_bits((bits - _ONE) & ~bits))


@inlined
def _slot(borrowed: np.uint64, first_slot: int, bit: np.uint64) -> int:
    return int(first_slot + count_bits(borrowed & (bit - _ONE)))


@kernel
def mark(marks: Bits, words: Ints) -> None:
    for word in words:
        marks[np.uint32(word) >> 6] |= _ONE << np.uint64(word & 63)


@kernel
def borrow(weights: Floats, stride: int, marks: Bits, loans: Loans, thread: int, slot: int) -> None:
    """Copy the words that `thread` shares with others to its private slots, which start at `slot`."""
    borrowed, first_slot = loans.borrowed[thread], loans.first_slot[thread]
    borrowed[:] = 0
    for other in range(len(marks)):
        if other != thread:
            borrowed |= marks[other] & marks[thread]
    for block in range(len(borrowed)):
        first_slot[block] = slot
        bits = borrowed[block]
        while bits:
            word = block * 64 + _lowest(bits)
            bits &= bits - _ONE
            ahead = (block * 64 + _lowest(bits)) * stride
            for column in range(0, stride, LANES):
                prefetch(weights, ahead + column)
                store(weights, slot * stride + column, load(weights, word * stride + column))
            slot += 1


@kernel
def redirect(words: Ints, loans: Loans, thread: int) -> None:
    """Point each borrowed word at the thread's copy."""
    borrowed, first_slot = loans.borrowed[thread], loans.first_slot[thread]
    for at in range(len(words)):
        word = words[at]
        block, bit = np.uint32(word) >> 6, _ONE << np.uint64(word & 63)
        slot = _slot(borrowed[block], first_slot[block], bit)
        words[at] = slot if borrowed[block] & bit else word


@kernel
def merge(weights: Floats, width: int, loans: Loans, thread: int) -> None:
    """Fold all threads' copies back into this thread's share of the words."""
    threads, blocks = loans.borrowed.shape
    copies = np.empty(threads, np.int64)
    change = np.empty(width, np.float32)
    for block in range(thread, blocks, threads):
        bits = np.uint64(0)
        for other in range(threads):
            bits |= loans.borrowed[other, block]
        while bits:
            row, bit = (block * 64 + _lowest(bits)) * 2 * width, bits & ~(bits - _ONE)
            bits ^= bit
            ahead = (block * 64 + _lowest(bits)) * 2 * width
            count = 0
            for other in range(threads):
                borrowed = loans.borrowed[other, block]
                copies[count] = _slot(borrowed, loans.first_slot[other, block], bit) * 2 * width
                count += borrowed & bit != 0
            for side in (0, width):
                sum_of_squares = square_of_sum = splat(0.0)
                for column in range(0, width, LANES):
                    prefetch(weights, ahead + side + column)
                    before, summed = load(weights, row + side + column), splat(0.0)
                    for copy in range(count):
                        one = load(weights, copies[copy] + side + column) - before
                        summed, sum_of_squares = summed + one, fma(one, one, sum_of_squares)
                    square_of_sum = fma(summed, summed, square_of_sum)
                    store(change, column, summed)
                scale = splat(_damping(total(sum_of_squares), total(square_of_sum)))
                for column in range(0, width, LANES):
                    at = row + side + column
                    store(weights, at, fma(load(change, column), scale, load(weights, at)))
