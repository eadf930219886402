"""Pairs of words that pull or push, and the kernel that lets each word settle among its own."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kee.constraint_pool import ConstraintPool, Tier, among, pair_keys, pairs_of
from kee.embeddings.lanes import LANES, fma, inlined, kernel, load, prefetch, splat, store, total
from kee.embeddings.skipgram import Ints
from kee.vectors import Floats

HARD_NEGATIVE = len(Tier)
"""Their group; a fact's is its tier."""
_GROUPS = HARD_NEGATIVE + 1
BLOCKS = 16
_BONDS_AHEAD = 4


class Pairs(NamedTuple):
    first: Ints
    second: Ints
    weight: Floats
    """Below 0 where the pair is pushed apart."""
    goal: Floats
    """The cosine at which the force ends."""
    group: NDArray[np.int8]


class Bonds(NamedTuple):
    """Each pair from both its ends. A word's are those from starts[word] to starts[word + 1]."""

    starts: NDArray[np.int64]
    other: Ints
    weight: Floats
    goal: Floats


def fact_pairs(pool: ConstraintPool, background: float) -> Pairs:
    """Each row's fact, without its stranger: the `background` cosine stands for all strangers at once."""
    pool = pool.where(lambda rule: rule.tier != Tier.ORDER)
    apart = pool.each(lambda rule: rule.tier == Tier.OPPOSITE, bool)
    sign = np.where(apart, np.float32(-1), np.float32(1))
    margin = pool.each(lambda rule: rule.margin, np.float32)
    return Pairs(
        pool.rows[:, 0],
        np.where(apart, pool.rows[:, 3], pool.rows[:, 1]),
        sign * pool.each(lambda rule: rule.weight, np.float32),
        np.float32(background) + sign * margin * np.float32(1 - background),
        pool.each(lambda rule: rule.tier, np.int8),
    )


def nearest_strangers(unit: Floats, words: Ints, count: int, spared: NDArray[np.int64]) -> tuple[Ints, Ints]:
    """The pairs of places in `words` where one is among the other's `count` nearest, but for `spared`."""
    nearest = np.arange(len(unit), dtype=np.int32).repeat(count).reshape(len(unit), count)
    cosines, floors = np.full(nearest.shape, -2, np.float32), np.full(len(unit), -2, np.float32)
    step = 512
    for start in range(0, len(unit) if count else 0, step):
        _keep_greatest(unit[start : start + step] @ unit[: start + step].T, start, nearest, cosines, floors)
    keys = pair_keys(np.arange(len(unit)).repeat(count), nearest.ravel())
    first, second = pairs_of(keys)
    free = (first != second) & ~among(spared, words[first], words[second])
    return first[free], second[free]


@inlined
def _offer(nearest: Ints, cosines: Floats, word: int, other: int, cosine: float) -> float:
    """Replace the farthest of the word's nearest, and return the cosine that the next must beat."""
    farthest = np.argmin(cosines[word])
    nearest[word, farthest], cosines[word, farthest] = other, cosine
    return float(cosines[word].min())


@kernel
def _keep_greatest(table: Floats, start: int, nearest: Ints, cosines: Floats, floors: Floats) -> None:
    """`table` holds the cosines of the words from `start` on with those before them."""
    for word in range(start, start + len(table)):
        row, floor = table[word - start], floors[word]
        for other in range(word):
            if row[other] > min(floor, floors[other]):
                if row[other] > floor:
                    floor = _offer(nearest, cosines, word, other, row[other])
                if row[other] > floors[other]:
                    floors[other] = _offer(nearest, cosines, other, word, row[other])
        floors[word] = floor


def make_bonds(pairs: Pairs, size: int, crowding: float) -> Bonds:
    """A bond is weakened by its word's total weight in the group, to the power `crowding`."""
    ends = [end.astype(np.int64) * _GROUPS + pairs.group for end in (pairs.first, pairs.second)]
    totals = sum(np.bincount(end, np.abs(pairs.weight), size * _GROUPS) for end in ends)
    crowded = np.maximum(totals, 1).astype(np.float32) ** -crowding
    counts = np.bincount(pairs.first, minlength=size) + np.bincount(pairs.second, minlength=size)
    length = 2 * len(pairs.first)
    bonds = Bonds(np.append(0, np.cumsum(counts)), *(np.empty(length, kind) for kind in "iff"))
    _deal(pairs, crowded.reshape(size, _GROUPS), bonds, bonds.starts.copy())
    return bonds


@kernel
def _deal(pairs: Pairs, crowded: Floats, bonds: Bonds, free: NDArray[np.int64]) -> None:
    for pair in range(len(pairs.first)):
        word, other, group = pairs.first[pair], pairs.second[pair], pairs.group[pair]
        for _ in range(2):
            at = free[word]
            bonds.other[at], bonds.goal[at] = other, pairs.goal[pair]
            bonds.weight[at] = pairs.weight[pair] * crowded[word, group]
            free[word] += 1
            word, other = other, word


@inlined
def _dot(first: Floats, first_at: int, second: Floats, second_at: int, width: int) -> float:
    products = splat(0.0)
    for column in range(0, width, LANES):
        products = fma(load(first, first_at + column), load(second, second_at + column), products)
    return float(total(products))


@inlined
def _add(target: Floats, target_at: int, factor: float, source: Floats, source_at: int, width: int) -> None:
    for column in range(0, width, LANES):
        at = target_at + column
        store(target, at, fma(load(source, source_at + column), splat(factor), load(target, at)))


@kernel
def settle(
    unit: Floats, anchors: Floats, bonds: Bonds, softness: float, rate: float, first: int, moved: Floats
) -> None:
    """Fill `moved` with the words from `first` on, each a step along the sphere towards its anchor and bonds.

    Rows are padded to whole lanes. A bond has its full weight until the cosine is within `softness` of its
    goal, and fades to nothing there.
    """
    starts, others, weights, goals = bonds
    width, rows, forces = unit.shape[1], unit.ravel(), moved.ravel()
    for word in range(first, first + len(moved)):
        row, force, mass = word * width, (word - first) * width, 1.0
        for column in range(width):
            forces[force + column] = anchors[word, column]
        for bond in range(starts[word], starts[word + 1]):
            ahead = others[min(bond + _BONDS_AHEAD, len(others) - 1)] * width
            for column in range(0, width, LANES):
                prefetch(rows, ahead + column)
            other, weight = others[bond] * width, weights[bond]
            gap = goals[bond] - _dot(rows, row, rows, other, width)
            strength = weight * min(max((gap if weight > 0 else -gap) / softness, 0.0), 1.0)
            _add(forces, force, strength, rows, other, width)
            mass += abs(strength)
        _add(forces, force, mass / rate - _dot(rows, row, forces, force, width), rows, row, width)
        scale = np.float32(1 / np.sqrt(_dot(forces, force, forces, force, width) + 1e-20))
        for column in range(width):
            forces[force + column] *= scale


def sweep(unit: Floats, anchors: Floats, bonds: Bonds, softness: float, rate: float, threads: int) -> None:
    """Settle all words, a block at a time. A block sees those before it moved, whatever the threads."""
    moved = np.empty_like(unit)
    cuts = np.searchsorted(
        bonds.starts, np.arange(BLOCKS * threads + 1) * len(bonds.other) // (BLOCKS * threads)
    )

    def settle_part(part: int) -> None:
        first, last = cuts[part : part + 2].tolist()
        settle(unit, anchors, bonds, softness, rate, first, moved[first:last])

    with ThreadPoolExecutor(threads) as workers:
        for part in range(0, BLOCKS * threads, threads):
            list(workers.map(settle_part, range(part, part + threads)))
            block = slice(cuts[part], cuts[part + threads])
            unit[block] = moved[block]
