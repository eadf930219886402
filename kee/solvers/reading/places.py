"""Where in a story each word matches, and whether the question's words match there too."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kee.solvers.reading.lexicon import Ids, Story
from kee.vectors import Floats

Feature = NDArray[Any]
"""A value for each word of the question and its choices."""

SENTENCE, _JUST_AFTER, _AFTER = 0, 4, 6
_OFFSETS = np.arange(-20, 21)
_KERNELS = [
    np.where(side * _OFFSETS > 0, np.exp(-abs(_OFFSETS) / reach), 0).astype(np.float32)
    for reach in (2.5, 8)
    for side in (1, -1)
]


class Places:
    def __init__(self, match: Floats, rarity: Floats, part_of: Ids, story: Story) -> None:
        """`match` is (words, story). Part 0 is the question, and the rest are its choices."""
        self._match, self._part_of = match, part_of
        weights = (part_of == np.arange(part_of[-1] + 1)[:, None]) * rarity**1.5
        by_sentence = np.maximum.reduceat(match, story.starts, 1)
        self._cover = weights @ by_sentence / (weights.sum(1, keepdims=True) + 0.05)
        """(parts, sentences): how much of each is in each."""
        # A word that fills the story says little of where to look.
        pointing = weights[0] / np.sqrt(np.maximum(match.sum(1), 1))
        self.focus = _focus(pointing / (pointing.sum() + 0.01), match, by_sentence, story)
        preferred = 0.2 + self.focus[SENTENCE] + self._cover[part_of][:, story.sentence_of]
        self._best = (match * preferred).argmax(1)
        self.sentences: Ids = story.sentence_of[self._best]

    def of_best_match(self, negated: NDArray[np.bool_]) -> list[Feature]:
        match, best, part_of = self._match, self._best, self._part_of
        strength, peak = match.max(1), self.focus[SENTENCE].argmax()
        in_a_row = (match[:-1, :-1] * match[1:, 1:]).max(1, initial=0) * (part_of[1:] == part_of[:-1])
        return [
            np.append(0, in_a_row),
            np.append(in_a_row, 0),
            strength * negated[best],
            (match * ~negated).max(1),
            strength * best / len(negated),
            strength * np.sign(best - peak),
            strength / (1 + abs(best - peak) / 8),
            strength * self._cover[part_of, self.sentences],
            *(match * self.focus[:, None]).max(2),
        ]

    def of_parts(self) -> list[Feature]:
        """How much of the word's part one sentence holds: any, and one that holds the question too."""
        return [cover.max(1)[self._part_of] for cover in (self._cover, self._cover * self._cover[0])]

    def nearness(self) -> Floats:
        """For each word of the story: how likely an answer is to stand there."""
        return np.asarray((self.focus[SENTENCE] + self.focus[_JUST_AFTER] + self.focus[_AFTER]) ** 2)


def _focus(weights: Floats, match: Floats, by_sentence: Floats, story: Story) -> Floats:
    """(views, story): how near each word of the story is to the question's words.

    The views are its sentence, that sharpened, the sentences before and after, and then `_KERNELS`.
    """
    own = weights @ by_sentence
    padded = np.concatenate([[0], own, [0]])
    sentences = np.array([own, (own / (own.max() + 1e-6)) ** 4, padded[:-2], padded[2:]])
    heat = weights @ match
    near = [np.convolve(heat, kernel)[_OFFSETS[-1] : -_OFFSETS[-1]] for kernel in _KERNELS]
    return np.array([*sentences[:, story.sentence_of], *near], np.float32)
