"""How each word of a question and its choices meets the story: by spelling, number, vector and graph."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from kee.solvers.reading.background import Background
from kee.solvers.reading.lexicon import Ids, Lexicon, Question, Story
from kee.solvers.reading.links import KINDS, SYNONYM, Links
from kee.solvers.reading.places import SENTENCE, Feature, Places
from kee.vectors import Floats, unit_rows

FOUND, STRENGTH = 0, 1
OF_MATCH = slice(23)
"""The features that a word with no match lacks."""
OF_LINKS = slice(OF_MATCH.stop, OF_MATCH.stop + KINDS)
FEATURES = 56
STORY_WORDS = 200
"""So many of the commonest words, such as "we" and "morning", are marked as in the story or not."""

_NEGATIONS = ("not", "no", "never", "without", "nothing", "nobody", "none", "instead", "neither", "nor")
_NEGATION_REACH = 4
# Below this cosine, two words do not match at all.
_UNRELATED = 0.35
# All numbers have much the same vector.
_NUMBER_SIMILARITY = 0.3
_SYNONYM_MATCH, _PREFIX_MATCH = np.float32(0.6), np.float32(0.8)
_ATTENTION_SHARPNESS = 8
_KIND_ROWS = np.arange(1, KINDS + 1)[:, None, None]


@dataclass(frozen=True)
class Matches:
    """A row for each word of the question, and then of each choice."""

    features: Floats
    """(words, features): first those of the best match, then the links of each kind, then the rest."""
    aligned: Floats
    """(words, dim): the story's words that are most like it."""
    context: Floats
    """The mean vector of the story, that of the part near the question's words, and `STORY_WORDS` marks."""
    sentences: Ids
    """Where each word matches best."""
    linked: Ids
    """(words, KINDS): the lemma in the story that gives each link feature its value."""


@dataclass(frozen=True)
class _Read:
    """What every question on a story shares."""

    vectors: Floats
    lemmas: Ids
    distinct: Ids
    places: Ids
    """Of `lemmas` in `distinct`."""
    negated: NDArray[np.bool_]
    expected: Floats
    mean: Floats
    marks: NDArray[np.bool_]


@dataclass(frozen=True)
class _Grid:
    """(words, story), but `kinds` has a column for each distinct lemma."""

    cosines: Floats
    same: NDArray[np.bool_]
    alike: NDArray[np.bool_]
    kinds: NDArray[np.int8]
    match: Floats
    """From 0 to 1: the best of the four."""


class Matcher:
    def __init__(self, lexicon: Lexicon, links: Links, background: Background) -> None:
        self._lexicon, self._links, self._background = lexicon, links, background
        self.columns = background.columns(lexicon)
        self.vectors = background.whitened(lexicon)
        self.rarity = background.rarity[self.columns]
        self._negation = lexicon.among(_NEGATIONS)
        self._magnitude = np.log1p(lexicon.numbers)
        self._read = lru_cache(1)(self._read_story)

    def match(self, question: Question) -> Matches:
        story, read, words = question.story, self._read(question.story), question.asked
        part_of = np.repeat(np.arange(len(question.lengths)), question.lengths)
        grid = self._compare(words, story, read)
        places = Places(grid.match, self.rarity[words], part_of, story)
        worth = (grid.kinds == _KIND_ROWS) * self.rarity[read.distinct]
        linked, focus = grid.kinds > 0, places.focus[SENTENCE]
        features = [
            *self._of_match(words, story, grid),
            *places.of_best_match(read.negated),
            *worth.max(2) * self.rarity[words],
            grid.cosines.max(1),
            np.where(grid.same, 0, grid.cosines).max(1),
            *places.of_parts(),
            *self._numbers(words, story, focus),
            np.log1p(linked @ self.rarity[read.distinct]),
            (linked[:, read.places] * (focus * self.rarity[story.words])).max(1),
            *self._of_word(words, grid.same.max(1), read),
            *self._among_themselves(words, part_of),
        ]
        attention = np.exp(_ATTENTION_SHARPNESS * grid.cosines) * (0.1 + focus)
        near = places.nearness() * self.rarity[story.words] @ read.vectors
        return Matches(
            np.array(features, np.float32).T,
            unit_rows(attention @ read.vectors),
            np.concatenate([read.mean, unit_rows(near), read.marks]),
            places.sentences,
            read.distinct[worth.argmax(2).T],
        )

    def _compare(self, words: Ids, story: Story, read: _Read) -> _Grid:
        lexicon = self._lexicon
        cosines = self.vectors[words] @ read.vectors.T
        same = lexicon.lemma_ids[words, None] == read.lemmas
        alike = lexicon.prefix_ids[words, None] == lexicon.prefix_ids[story.words]
        kinds = self._links.kinds(lexicon.lemma_ids[words], read.distinct)
        similar = np.maximum(cosines - _UNRELATED, 0) / (1 - _UNRELATED)
        similar[~np.isnan(self._magnitude[words])] *= _NUMBER_SIMILARITY
        match = np.maximum(similar**2, _SYNONYM_MATCH * (kinds == SYNONYM)[:, read.places])
        return _Grid(cosines, same, alike, kinds, np.maximum(np.maximum(match, _PREFIX_MATCH * alike), same))

    def _of_match(self, words: Ids, story: Story, grid: _Grid) -> list[Feature]:
        strength = grid.match.max(1)
        return [
            grid.same.max(1),
            strength,
            (words[:, None] == story.words).any(1),
            grid.alike.max(1),
            strength * self.rarity[words],
            np.log1p(grid.same.sum(1)),
            np.log1p(grid.match.sum(1)),
        ]

    def _of_word(self, words: Ids, found: NDArray[np.bool_], read: _Read) -> list[Feature]:
        """Whether it suits the story, as stories of this kind go, and what sort of word it is."""
        expected, rarity = read.expected[self.columns[words]], self.rarity[words]
        anywhere = self._background.stories.shape[0] ** -rarity
        return [
            self.vectors[words] @ read.mean,
            expected,
            expected * ~found,
            (1 - expected) * found,
            np.log(expected + 0.02) - np.log(anywhere + 0.02),
            rarity,
            ~self._lexicon.known[words],
            self._negation[words],
            np.nan_to_num(self._magnitude[words], nan=-1),
        ]

    def _numbers(self, words: Ids, story: Story, focus: Floats) -> list[Floats]:
        """For a number: how near in size the story's numbers come, and whether a rival stands in focus."""
        gaps = abs(self._magnitude[words, None] - self._magnitude[story.words])
        return [np.fmax.reduce(np.exp(-3 * gaps), 1, initial=0), ((gaps > 0) * (0.3 + focus)).max(1)]

    def _among_themselves(self, words: Ids, part_of: Ids) -> list[Feature]:
        """Choices against the question and each other, and the question against the choices."""
        lemmas, vectors = self._lexicon.lemma_ids[words], self.vectors[words]
        across = (part_of[:, None] == 0) != (part_of == 0)
        rivals = (part_of[:, None] != part_of) & ~across
        same = lemmas[:, None] == lemmas
        linked = (self._links.kinds(lemmas, lemmas) > 0) * self.rarity[words]
        lengths = np.bincount(part_of)
        places = np.arange(len(words)) - (lengths.cumsum() - lengths)[part_of]
        return [
            (same & across).any(1),
            (same & rivals).any(1),
            (vectors @ vectors.T * across).max(1),
            (linked * across).max(1),
            places == 0,
            np.log(lengths)[part_of],
            part_of == 0,
        ]

    def _read_story(self, story: Story) -> _Read:
        vectors, lemmas = self.vectors[story.words], self._lexicon.lemma_ids[story.words]
        places = np.arange(len(lemmas))
        last = np.maximum.accumulate(np.where(self._negation[story.words], places, -1))
        negated = (last >= story.starts[story.sentence_of]) & (places - last <= _NEGATION_REACH)
        expected = self._background.expected(story, self.columns)
        mean = unit_rows(self.rarity[story.words] @ vectors)
        marks = np.isin(np.resize(self._background.commonest, STORY_WORDS), self.columns[story.words])
        distinct, places = np.unique(lemmas, return_inverse=True)
        return _Read(vectors, lemmas, distinct, places, negated, expected, mean, marks)
