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
from kee.vectors import Floats, unit_rows

Bits = NDArray[np.uint64]

_ONE = np.uint64(1)
_OVERSHOOT = 1.5
"""Times the average that agreeing changes are merged into; from 2 up, errors would grow."""


class Loans(NamedTuple):
    """Both are (threads, blocks), a block being 64 words."""

    borrowed: Bits
    first_slot: NDArray[np.int64]
    """Where a thread keeps its copy of the block's first borrowed word; the next ones follow it."""


def stiff_directions(weights: Floats, negative_table: Ints) -> Floats:
    """(2, columns): for input rows and output rows, the unit mean of the rows that they are multiplied by.

    The loss curves far more sharply that way than any other, so a few steps settle a row along it.
    """
    return unit_rows(weights[negative_table[:: len(negative_table) // 256]].mean(axis=0)[::-1].copy())


def damping(squares: Any, along_squares: Any, sum_square: Any, along_sum: Any) -> tuple[Any, Any]:
    """Merges several changes to a row into `scale` * their sum + `shift` * the stiff direction.

    Unrelated changes add up. Changes that agree each corrected the same error, so they are averaged:
    their plain sum would overshoot, and with many threads diverge. They nearly always agree along the
    stiff direction, which is judged apart so that it does not hold the others back.

    Takes the sums of the changes' squared lengths and squared parts along that direction, then the
    squared length of their sum and its part along it; numbers or arrays alike.
    """
    across = np.maximum(squares - along_squares, 0) / np.maximum(sum_square - along_sum**2, 1e-30)
    along = along_squares / np.maximum(along_sum**2, 1e-30)
    scale = np.minimum(_OVERSHOOT * across, 1)
    return scale, (np.minimum(_OVERSHOOT * along, 1) - scale) * along_sum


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


@inlined
def _merge_row(
    weights: Floats, row: int, copies: NDArray[np.int64], side: int, stiff: Floats, change: Floats
) -> None:
    width = len(change)
    squares = sum_square = splat(0.0)
    along_sum = along_squares = 0.0
    change[:] = 0
    for copy in copies:
        along = sum_square = splat(0.0)
        for column in range(0, width, LANES):
            one = load(weights, copy + side + column) - load(weights, row + side + column)
            summed = load(change, column) + one
            store(change, column, summed)
            squares, sum_square = fma(one, one, squares), fma(summed, summed, sum_square)
            along = fma(one, load(stiff, side + column), along)
        along_sum, along_squares = along_sum + total(along), along_squares + total(along) ** 2
    scale, shift = _damping(total(squares), along_squares, total(sum_square), along_sum)
    for column in range(0, width, LANES):
        merged = fma(load(change, column), splat(scale), load(weights, row + side + column))
        store(weights, row + side + column, fma(load(stiff, side + column), splat(shift), merged))


@kernel
def merge(weights: Floats, width: int, loans: Loans, stiff: Floats, thread: int) -> None:
    """Fold all threads' copies back into this thread's share of the words. `stiff` is flat."""
    threads, blocks = loans.borrowed.shape
    copies, change = np.empty(threads, np.int64), np.empty(width, np.float32)
    stride = 2 * width
    for block in range(thread, blocks, threads):
        bits = np.uint64(0)
        for other in range(threads):
            bits |= loans.borrowed[other, block]
        while bits:
            row, bit = (block * 64 + _lowest(bits)) * stride, bits & ~(bits - _ONE)
            bits ^= bit
            count = 0
            for other in range(threads):
                borrowed = loans.borrowed[other, block]
                copies[count] = _slot(borrowed, loans.first_slot[other, block], bit) * stride
                count += borrowed & bit != 0
            for column in range(0, stride, LANES):
                prefetch(weights, (block * 64 + _lowest(bits)) * stride + column)
            _merge_row(weights, row, copies[:count], 0, stiff, change)
            _merge_row(weights, row, copies[:count], width, stiff, change)
