"""The kernels against plain references, and what refinement does to a whole space."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kee.constraint_pool import ConstraintPool, Rule, Sample, Tier, cosines, pair_keys
from kee.embeddings.bonds import Pairs, make_bonds, nearest_strangers, settle
from kee.embeddings.constraint_stream import ConstraintStream
from kee.embeddings.lanes import LANES
from kee.embeddings.refine import DEFAULT_REFINEMENT, refine
from kee.vectors import unit_rows

SEEDS = st.integers(0, 2**32)


def random_rows(random, size, dim):
    return unit_rows(random.normal(size=(size, dim)).astype(np.float32))


@given(SEEDS, st.integers(1, 3))
def test_settling_matches_a_plain_reference(seed, blocks):
    random, size, width = np.random.default_rng(seed), 9, blocks * LANES
    first = random.integers(size, size=20, dtype=np.int32)
    second = (first + random.integers(1, size, 20, dtype=np.int32)) % size
    weight, goal = random.normal(size=(2, 20)).astype(np.float32)
    pairs = Pairs(first, second, weight, goal, random.integers(3, size=20, dtype=np.int8))
    unit, anchors = random_rows(random, size, width), random_rows(random, size, width)
    expected = unit.astype(float)
    for word, x in enumerate(expected):
        mine = (first == word) | (second == word)
        totals = np.bincount(pairs.group[mine], np.abs(weight[mine]))[pairs.group[mine]]
        others, eased = unit[(first + second - word)[mine]], weight[mine] / np.maximum(totals, 1) ** 0.4
        strengths = eased * np.clip(np.sign(eased) * (goal[mine] - others @ x) / 0.25, 0, 1)
        force = anchors[word] + strengths @ others
        x += 0.9 * (force - (force @ x) * x) / (1 + np.abs(strengths).sum())
        x /= np.linalg.norm(x)
    moved = np.empty_like(unit[2:])
    settle(unit, anchors, make_bonds(pairs, size, 0.4), 0.25, 0.9, 2, moved)
    assert np.allclose(moved, expected[2:], atol=1e-4)


@pytest.mark.parametrize("size", [0, 3, 40, 700])
def test_hard_negatives_are_the_nearest_words_that_are_not_spared(size):
    unit, words = random_rows(np.random.default_rng(0), size, 8), 2 * np.arange(size, dtype=np.int32)
    order = np.argsort(-unit @ unit.T, axis=1)[:, 1:5]
    nearest = sorted({tuple(sorted((word, other))) for word in range(size) for other in order[word].tolist()})
    spared = pair_keys(*words[np.array(nearest[::2], int).reshape(-1, 2).T])
    assert list(zip(*nearest_strangers(unit, words, 4, spared), strict=True)) == nearest[1::2]


def test_the_stream_gives_each_word_its_whole_step_once_an_epoch():
    rules = Rule("a", "kb", 50, 0.1), Rule("b", "kb", 2, 0.2, Tier.SAME), Rule("c", "kb", 3, 0, Tier.OPPOSITE)
    rows = np.array([[0, 1, 2, 3, 0], [4, 5, 4, 6, 1], [7, 8, 7, 9, 2]], np.int32)
    stream, steps = ConstraintStream(ConstraintPool(rows, rules), np.ones(10, np.float32), 1), np.zeros(10)
    for part in range(4):
        batch = stream.batch(part, 4)
        np.add.at(steps, batch.words, batch.steps)
    assert steps == pytest.approx([50, 50, 50, 50, 2, 2, 0, 3, 0, 3])


@pytest.fixture(scope="module")
def groups():
    """Noisy groups of 6 words, off centre. Words 0 and 1 of a group are not linked; 5 has no link."""
    random = np.random.default_rng(0)
    matrix = (random.normal(size=(150, 20)).repeat(6, axis=0) + random.normal(1, 1.2, (900, 20))).astype("f4")
    starts = np.arange(0, 900, 6)
    links = [(a, b) for a in range(5) for b in range(2, 5) if a < b]
    a, b = (np.concatenate([starts + link[end] for link in links]) for end in (0, 1))
    rows = np.stack([a, b, a, (a + 60) % 900, 0 * a], axis=1).astype(np.int32)
    pool = ConstraintPool(rows, (Rule("Synonym", "wordnet", 1, 1.2, Tier.SAME),))
    return matrix, Sample(pool, spared=pair_keys(np.append(a, starts), np.append(b, starts + 1))), starts


def test_broad_knowledge_reaches_pairs_and_words_that_it_does_not_name(groups):
    matrix, sample, starts = groups
    refined = refine(matrix, sample, threads=1)

    def gain(word):
        before, after = (
            cosines(one, starts, starts + word).mean()
            - cosines(one, starts, np.roll(starts, 1) + word).mean()
            for one in (matrix, refined)
        )
        return after - before

    assert gain(1) > 0.3
    assert gain(5) > 0.1
    assert np.allclose(np.linalg.norm(refined, axis=1), np.linalg.norm(matrix, axis=1), rtol=1e-4)
    assert np.array_equal(refined, refine(matrix, sample, threads=3))


def test_hard_negatives_thin_out_unlinked_neighbours(groups):
    matrix, sample, _ = groups

    def nearest_outsider(how):
        unit = unit_rows(refine(matrix, sample, 1, how=how))[:180]
        group = np.arange(180) // 6
        return np.where(group[:, None] == group, -1, unit @ unit.T).max(axis=1).mean()

    assert (
        nearest_outsider(DEFAULT_REFINEMENT)
        < nearest_outsider(replace(DEFAULT_REFINEMENT, hard_negatives=0)) - 0.02
    )


@pytest.mark.parametrize("dim", [1, 2, 17])
@pytest.mark.parametrize("firm", [False, True])
def test_identical_vectors_stay_finite_and_not_zero(groups, dim, firm):
    _, sample, _ = groups
    pool = replace(sample.pool, rules=(replace(sample.pool.rules[0], firm=firm),))
    refined = refine(np.ones((900, dim), np.float32), replace(sample, pool=pool), 1)
    assert np.isfinite(refined).all() and refined.any(axis=1).all()
