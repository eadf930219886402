"""The kernels against plain NumPy."""

import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kee.embeddings import skipgram
from kee.embeddings.hinge import Batch, train_constraints
from kee.embeddings.lanes import LANES
from kee.embeddings.skipgram import GROUP, Text, make_window, negatives_needed, train_text

WORDS = 12
seeds = st.integers(0, 2**32)
dims = st.integers(1, 70) | st.sampled_from([100, 300])


def padded_weights(random, dim):
    weights = np.zeros((WORDS, 2, -(-dim // LANES) * LANES), np.float32)
    weights[:, :, :dim] = random.normal(size=(WORDS, 2, dim)) / dim**0.25
    return weights


def padded_text(words, lines, refunds, margin):
    return Text(
        np.pad(words, margin).astype(np.int32),
        np.pad(lines.astype(np.float32), margin, constant_values=np.nan),
        np.pad(refunds, margin).astype(np.float32),
    )


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def reference_pass(weights, text, length, negatives, window, rate):
    weights = weights.astype(np.float64)
    for group, start in enumerate(range(window.margin, window.margin + length, GROUP)):
        own, around = slice(start, start + GROUP), slice(start - window.reach, start + GROUP + window.reach)
        drawn = negatives[skipgram.first_negative.py_func(group, window) :][: window.shared_negatives]
        inputs, targets = text.words[own], np.concatenate([text.words[around], drawn])
        x, y = weights[inputs, 0], weights[targets, 1]
        true, false = np.split(sigmoid(y @ x.T), [-len(drawn)])
        pairs = window.pair_weights.reshape(-1, GROUP) * (text.lines[around, None] == text.lines[own])
        pull = pairs * (1 - true * (1 - text.refunds[around, None]))
        steps = rate * np.concatenate([pull, -false * pairs.sum(axis=0) * window.negative_weight])
        for target, step in zip(targets, steps, strict=True):
            np.add.at(weights[:, 0], inputs, np.outer(step, weights[target, 1]))
            weights[target, 1] += step @ x
    return weights


@given(seeds, dims, st.integers(1, 12), st.integers(1, 15), st.integers(0, 30))
def test_skipgram_matches_numpy_with_repeated_words_and_line_ends(seed, dim, size, negatives, length):
    random, window = np.random.default_rng(seed), make_window(size, negatives)
    weights = padded_weights(random, dim)
    lines = np.cumsum(random.random(length) < 0.15)
    text = padded_text(random.integers(WORDS, size=length), lines, random.random(length) / 4, window.margin)
    drawn = random.integers(WORDS, size=negatives_needed(length, window), dtype=np.int32)
    expected = reference_pass(weights, text, length, drawn, window, 0.005)

    train_text(weights.reshape(-1), weights.shape[2], text, length, drawn, window, 0.005)

    np.testing.assert_allclose(weights, expected, atol=2e-5)
    assert not weights[:, :, dim:].any()


@pytest.mark.parametrize(("size", "negatives"), [(1, 1), (2, 5), (5, 5), (6, 3)])
def test_expected_step_is_word2vecs(size, negatives):
    """Averaged over where groups fall and which negatives are drawn; word2vec skips a negative that hits."""
    random, window = np.random.default_rng(0), make_window(size, negatives)
    weights, length, rate = padded_weights(random, 6), 40, 1e-5
    words, chance = random.integers(WORDS, size=length), 1 / WORDS
    expected = np.zeros(weights.shape)
    for here, word in enumerate(words):
        for there, context in enumerate(words):
            inside = max(size + 1 - abs(here - there), 0) / size * (here != there)
            likelihood = sigmoid(weights[:, 1] @ weights[word, 0])
            steps = inside * np.where(
                np.arange(WORDS) == context, 1 - likelihood, -negatives * chance * likelihood
            )
            expected[word, 0] += steps @ weights[:, 1]
            expected[:, 1] += np.outer(steps, weights[word, 0])

    changes = []
    for lead in range(GROUP):
        lines = np.pad(np.zeros(length), (lead, 0), constant_values=np.nan)
        text = padded_text(
            np.pad(words, (lead, 0)), lines, np.full(len(lines), negatives * chance), window.margin
        )
        for negative in range(WORDS):
            trained, drawn = weights.copy(), np.full(negatives_needed(len(lines), window), negative, np.int32)
            train_text(trained.reshape(-1), weights.shape[2], text, len(lines), drawn, window, rate)
            changes.append((trained - weights) / rate)

    np.testing.assert_allclose(np.mean(changes, axis=0), expected, atol=0.01 * abs(expected).max())


@given(st.integers(0, 10**6), st.integers(1, 100), st.integers(1, 100))
def test_the_kernel_never_reads_past_its_negatives(length, size, negatives):
    window = make_window(size, negatives)
    groups = np.arange(-(-length // GROUP) + 1)
    last = skipgram.first_negative.py_func(groups, window).max() + window.shared_negatives
    assert last <= negatives_needed(length, window)


def penalty(inputs, words, margin):
    a, b, c, d = inputs[words] / np.linalg.norm(inputs[words], axis=1, keepdims=True)
    return max(0, margin + c @ d - a @ b)


@given(
    seeds, st.integers(2, 40), st.sampled_from([[0, 1, 2, 3], [0, 1, 0, 2], [0, 1, 2, 1]]), st.floats(0, 1)
)
def test_penalty_gradient_matches_finite_differences(seed, dim, words, margin):
    weights = padded_weights(np.random.default_rng(seed), dim)
    inputs, gradient = weights[:, 0].astype(np.float64), np.zeros(weights.shape)
    for word, column in np.ndindex(4, dim):
        nudge = np.zeros(inputs.shape)
        nudge[word, column] = 1e-7
        rise = penalty(inputs + nudge, words, margin) - penalty(inputs - nudge, words, margin)
        gradient[word, 0, column] = rise / 2e-7
    expected = weights - 0.1 * gradient

    batch = Batch(np.array([words], np.int32), np.ones((1, 4), np.float32), np.array([margin], np.float32))
    train_constraints(weights.reshape(-1), weights.shape[2], batch, 0.1)

    np.testing.assert_allclose(weights, expected, atol=1e-5)


@pytest.mark.parametrize(
    "features",
    # The last word on a feature counts for LLVM, so any CPU can run the 16 lanes that AVX-512 gets.
    ["", "+avx512f,-avx512f"],
    ids=["8 lanes", "16 lanes"],
)
def test_kernels_are_right_at_either_width_on_the_plainest_cpu(features):
    target = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": features, "PYTEST_ADDOPTS": ""}
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", __file__, "-k", "matches"]
    done = subprocess.run(command, env=os.environ | target, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert "2 passed" in done.stdout
