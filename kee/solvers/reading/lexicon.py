"""The words of some problems, numbered, with what is known of each."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from kee.errors import KeeError
from kee.inflections import lemmas_of
from kee.limits import MAX_ASKED_WORDS, MAX_WORD_PAIRS
from kee.problems import ChoiceProblem
from kee.solvers.content_words import base_form
from kee.solvers.reading.words import number_in, sentences_of, words_of
from kee.vectors import Floats, Vectors, unit_rows

if TYPE_CHECKING:
    from kee.graph.links import Links

Ids = NDArray[np.int64]

_SHORTEST_PART = 3
_LONGEST_WORD = 30
_PREFIX = 5


class Dictionary:
    """A model's answer for any word, known or not."""

    def __init__(self, vectors: Vectors) -> None:
        self.vectors = vectors

    @cached_property
    def _commonness(self) -> dict[str, float]:
        """By rank, since imported vectors have no counts."""
        return {word: 1 / rank for rank, word in enumerate(self.vectors.words, 1)}

    def lemma(self, word: str) -> str:
        return base_form(word, self._commonness)

    def rows(self, word: str) -> list[int]:
        """Its own; else its lemma's, its two halves' ("stovetop") or its longest prefix's; else none."""
        index = self.vectors.index
        if word in index:
            return [index[word]]
        for spelling in (word.title(), word.upper(), *lemmas_of(word)):
            if spelling in index:
                return [index[spelling]]
        if not word.isalpha():
            return []
        cuts = range(_SHORTEST_PART, min(len(word), _LONGEST_WORD))
        heads = [cut for cut in cuts if word[:cut] in index]
        whole = [cut for cut in heads if len(word) - cut >= _SHORTEST_PART and word[cut:] in index]
        halves = [[index[word[:cut]], index[word[cut:]]] for cut in whole]
        return min(halves, key=max, default=[index[word[:cut]] for cut in heads[-1:] if cut >= _PREFIX])


@dataclass(frozen=True, eq=False)
class Story:
    sentences: list[str]
    words: Ids
    starts: Ids
    """Where each sentence starts in `words`."""

    @cached_property
    def sentence_of(self) -> Ids:
        return np.repeat(np.arange(len(self.starts)), np.diff(self.starts, append=len(self.words)))


@dataclass(frozen=True, eq=False)
class Question:
    story: Story
    words: Ids
    choices: list[Ids]

    @cached_property
    def asked(self) -> Ids:
        """The question's words, and then each choice's."""
        return np.concatenate([self.words, *self.choices])

    @cached_property
    def lengths(self) -> list[int]:
        """Of the question, and then of each choice."""
        return [len(self.words), *map(len, self.choices)]


def rows_by_story(questions: Sequence[Question]) -> list[list[int]]:
    groups: dict[Story, list[int]] = {}
    for row, question in enumerate(questions):
        groups.setdefault(question.story, []).append(row)
    return list(groups.values())


class Lexicon:
    """A text with no words, such as "?", is read as the one word ""."""

    def __init__(
        self, problems: Sequence[ChoiceProblem], dictionary: Dictionary, graph: "Links | None"
    ) -> None:
        self.graph = graph
        self._ids: dict[str, int] = {}
        self._read: dict[str, Ids] = {}
        stories = {text: self._story(text) for text in dict.fromkeys(problem.story for problem in problems)}
        self.questions = [
            Question(stories[each.story], self._words(each.question), list(map(self._words, each.choices)))
            for each in problems
        ]
        for problem, question in zip(problems, self.questions, strict=True):
            _check_size(problem.id, sum(question.lengths), len(question.story.words))
        self.words = list(self._ids)
        rows = list(map(dictionary.rows, self.words))
        self.known = np.array(list(map(bool, rows)))
        matrix = dictionary.vectors.matrix
        self.vectors: Floats = unit_rows(np.stack([matrix[each].sum(0) for each in rows]))
        self._dictionary = dictionary

    @cached_property
    def known_share(self) -> float:
        """Of the stories' words."""
        stories = dict.fromkeys(question.story for question in self.questions)
        return float(self.known[np.concatenate([story.words for story in stories])].mean())

    @cached_property
    def lemmas(self) -> list[str]:
        return list(map(self._dictionary.lemma, self.words))

    @cached_property
    def lemma_ids(self) -> Ids:
        """For each word, the first word that has its lemma."""
        return _first_alike(self.lemmas)

    @cached_property
    def prefix_ids(self) -> Ids:
        """Alike for "decorate" and "decorations", and for most misspellings, but never for two numbers."""
        return _first_alike([lemma[:_PREFIX] if lemma.isalpha() else lemma for lemma in self.lemmas])

    @cached_property
    def numbers(self) -> Floats:
        """Each word's value, or NaN."""
        return np.array(list(map(number_in, self.words)), np.float32)

    @cached_property
    def hashes(self) -> NDArray[np.uint64]:
        """Of the lemmas, and the same in every lexicon."""
        return np.array([zlib.crc32(lemma.encode()) for lemma in self.lemmas], np.uint64)

    def among(self, words: Sequence[str]) -> NDArray[np.bool_]:
        return np.array([word in words for word in self.words])

    def _words(self, text: str) -> Ids:
        if text not in self._read:
            words = words_of(text) or [""]
            self._read[text] = np.array([self._ids.setdefault(word, len(self._ids)) for word in words])
        return self._read[text]

    def _story(self, text: str) -> Story:
        sentences = sentences_of(text) or [""]
        words = list(map(self._words, sentences))
        return Story(sentences, np.concatenate(words), np.cumsum([0, *map(len, words[:-1])]))


def _check_size(problem: str, asked: int, story: int) -> None:
    if asked > MAX_ASKED_WORDS:
        raise KeeError(
            f"Problem {problem} has {asked:,} words in its question and choices. "
            f"Give at most {MAX_ASKED_WORDS:,}."
        )
    if asked * story > MAX_WORD_PAIRS:
        raise KeeError(
            f"Problem {problem} has a story of {story:,} words. With its question and choices, "
            f"{MAX_WORD_PAIRS // asked:,} can be read. Give the part that matters, or use lm-reader."
        )


def _first_alike(names: Sequence[str]) -> Ids:
    first: dict[str, int] = {}
    return np.array([first.setdefault(name, place) for place, name in enumerate(names)])
