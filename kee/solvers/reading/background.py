"""What a fitted reader keeps of its training text: how rare each word is, and which stories use it."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from kee.solvers.reading.lexicon import Ids, Lexicon, Story
from kee.vectors import Floats, pack_words, unit_rows, unpack_words

_NEIGHBOURS = 12
_SAME_STORY = 0.999
# Keeps whitening from blowing up the directions that a small text never uses.
_SHRINKAGE = 0.05


@dataclass(frozen=True, eq=False)
class Background:
    arrays: dict[str, NDArray[Any]]

    @classmethod
    def of(cls, lexicon: Lexicon) -> "Background":
        counts = Counter(dict.fromkeys(lexicon.lemmas, 0))
        counts.update(lexicon.lemmas[word] for each in lexicon.questions for word in each.asked.tolist())
        stories = [story.words for story in dict.fromkeys(each.story for each in lexicon.questions)]
        words = cls({"lemmas": pack_words([lemma for lemma, _ in counts.most_common()])})
        columns = words.columns(lexicon)
        bags = [np.unique(columns[story]) for story in stories]
        arrays = {**words.arrays, "bags": np.concatenate(bags), "starts": np.cumsum([0, *map(len, bags)])}
        uses = np.bincount(np.concatenate(stories), minlength=len(columns))
        weights = (uses + 0.1) * (cls(arrays).rarity[columns] + 0.01) ** 2
        questions, choices = zip(
            *((each.lengths[0], max(each.lengths[1:])) for each in lexicon.questions), strict=True
        )
        arrays["longest"] = np.array([max(map(len, stories)), max(questions), max(choices)])
        return cls({**arrays, **_whitening(lexicon.vectors, weights / weights.sum())})

    @property
    def dim(self) -> int:
        return len(self.arrays["centre"])

    @property
    def longest(self) -> list[int]:
        """The words in the longest story, question and choice."""
        return list(map(int, self.arrays["longest"]))

    @cached_property
    def column_of(self) -> dict[str, int]:
        """Each lemma's column, the commonest in questions and choices first."""
        return {lemma: column for column, lemma in enumerate(unpack_words(self.arrays["lemmas"]))}

    def columns(self, lexicon: Lexicon) -> Ids:
        """For each word. One more column stands for all the words that training never saw."""
        return np.array([self.column_of.get(lemma, len(self.column_of)) for lemma in lexicon.lemmas])

    @cached_property
    def stories(self) -> csr_array:
        """(stories, columns): whether each has each."""
        bags, starts = self.arrays["bags"], self.arrays["starts"]
        shape = len(starts) - 1, len(self.column_of) + 1
        return csr_array((np.ones(len(bags), np.float32), bags, starts), shape)

    @cached_property
    def rarity(self) -> Floats:
        """Each column's inverse document frequency, from 0 to 1."""
        stories = self.stories.shape[0] + 1
        return np.asarray(np.log(stories / np.maximum(self.stories.sum(0), 1)) / np.log(stories), np.float32)

    @cached_property
    def commonest(self) -> Ids:
        """The columns, those in most stories first."""
        return np.argsort(self.rarity, kind="stable")

    def whitened(self, lexicon: Lexicon) -> Floats:
        """Unit vectors, spread evenly over the words that stories use, so that unrelated ones cancel."""
        centred = (lexicon.vectors - self.arrays["centre"]) * lexicon.known[:, None]
        return unit_rows(centred @ self.arrays["whitening"])

    def expected(self, story: Story, columns: Ids) -> Floats:
        """Script knowledge: for each column, the share of the most similar stories that have it."""
        own = np.zeros_like(self.rarity)
        present = columns[story.words]
        own[present] = self.rarity[present] ** 2
        likeness = self.stories @ own / np.maximum(self._lengths * np.sqrt(own.sum()), 1e-9)
        likeness[likeness > _SAME_STORY] = 0  # or fitting would see what answering never does
        nearest = np.argsort(-likeness, kind="stable")[:_NEIGHBOURS]
        weights = likeness[nearest] ** 2
        return np.asarray(weights @ self.stories[nearest] / max(weights.sum(), 1e-9), np.float32)

    @cached_property
    def _lengths(self) -> Floats:
        return np.asarray(np.sqrt(self.stories @ self.rarity**2))


def _whitening(vectors: Floats, weights: NDArray[np.float64]) -> dict[str, Floats]:
    centre = weights @ vectors
    variances, axes = np.linalg.eigh((vectors - centre).T * weights @ (vectors - centre))
    matrix = axes / np.sqrt(variances + _SHRINKAGE * variances.mean() + 1e-9) @ axes.T
    return {"centre": centre.astype(np.float32), "whitening": matrix.astype(np.float32)}
