"""Pairs of a choice's words with the question's and the story's, each as a 64-bit key.

Many answers can be guessed from what usually happens, and weights on these keys remember that.
"""

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.uint64]

_LEFT, _RIGHT, _PAIR = map(np.uint64, (0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0xD6E8FEB86659FD93))
_ALONE = np.zeros(1, np.uint64)
# Keeps the keys of a long text from growing with the square of its length.
_MOST_ASKED, _MOST_OF_STORY = 16, 160


def story_keys(story: Keys) -> Keys:
    """Its most frequent words, each once."""
    words, counts = np.unique(story, return_counts=True)
    return words[np.argsort(-counts, kind="stable")[:_MOST_OF_STORY]]


def crosses(
    story: Keys, question: Keys, choice: Keys, question_found: Keys, choice_found: Keys
) -> tuple[Keys, NDArray[np.float32]]:
    """The keys and their values. `found` is 1 for a word that the story has."""
    question, question_found = question[:_MOST_ASKED], question_found[:_MOST_ASKED]
    choice, choice_found = choice[:_MOST_ASKED], choice_found[:_MOST_ASKED]
    question_pairs = _pairs(question)
    groups = (
        (0.5, _ALONE, choice),
        (0.4, _ALONE, _pairs(choice)),
        (0.4, _ALONE, choice * _PAIR + choice_found),
        (0.5, question, choice),
        (0.4, question_pairs[:2], choice),
        (0.3, question_pairs[1:], choice),
        (0.4, question_pairs.sum(keepdims=True), choice),
        (0.4, question * _PAIR + question_found, choice[:1]),
        (0.2, story, choice),
    )
    keys = [
        (left[:, None] * _LEFT + (right * _RIGHT + kind)).ravel()
        for kind, (_, left, right) in enumerate(groups)
    ]
    sizes = list(map(len, keys))
    values = [weight * max(size, 1) ** -0.25 for (weight, _, _), size in zip(groups, sizes, strict=True)]
    return np.concatenate(keys), np.repeat(np.array(values, np.float32), sizes)


def _pairs(words: Keys) -> Keys:
    """Each word with the one before it."""
    return np.concatenate([_ALONE, words[:-1]]) * _PAIR + words
