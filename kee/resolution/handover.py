"""From a pronoun in a long text to a short problem for any solver."""

from bisect import bisect_right
from collections.abc import Iterable

from kee.problems import PronounProblem
from kee.solvers.salience.document import Document
from kee.solvers.salience.phrases import Phrase
from kee.solvers.salience.ranking import Ranking

MOST_CANDIDATES = 5
_LEAST_PRIOR = 0.01
_CONTEXT = 200
"""Characters before the pronoun whose sentences are kept even if no candidate stands in them."""


class Excerpt:
    """Some of a document's sentences, joined, with offsets in both directions."""

    def __init__(self, document: Document, sentences: Iterable[int]) -> None:
        self.text = ""
        self._outer: list[int] = []
        self._inner: list[int] = []
        for number in sorted(set(sentences)):
            start, end = document.sentences[number][0].start, document.sentences[number][-1].end
            self.text += " " * bool(self.text)
            self._outer.append(start)
            self._inner.append(len(self.text))
            self.text += document.text[start:end]

    def inward(self, offset: int) -> int:
        return _moved(offset, self._outer, self._inner)

    def outward(self, offset: int) -> int:
        return _moved(offset, self._inner, self._outer)


def _moved(offset: int, starts: list[int], new_starts: list[int]) -> int:
    index = bisect_right(starts, offset) - 1
    return offset - starts[index] + new_starts[index]


def shortlist(ranking: Ranking) -> list[Phrase]:
    """The candidates that are worth a solver's time, the likeliest first."""
    plausible = sum(probability >= _LEAST_PRIOR for probability in ranking.probabilities)
    return ranking.candidates[: min(plausible, MOST_CANDIDATES)]


def hand_over(document: Document, ranking: Ranking, name: str) -> PronounProblem | None:
    """None where fewer than two candidates leave a solver nothing to choose.

    The text is whole sentences: the pronoun's, those just before it, and those of farther candidates.
    """
    candidates, pronoun = shortlist(ranking), ranking.pronoun
    if len(candidates) < 2:
        return None
    last = pronoun.head.sentence
    first = document.sentence_at(pronoun.start - _CONTEXT) + 1 if pronoun.start > _CONTEXT else 0
    near = range(max(min(first, last - 1), 0), last + 1)
    excerpt = Excerpt(document, (*near, *(one.head.sentence for one in candidates)))
    return PronounProblem(
        name,
        excerpt.text,
        pronoun.head.text,
        excerpt.inward(pronoun.start),
        tuple(map(document.words, candidates)),
        tuple((excerpt.inward(one.start), excerpt.inward(one.end)) for one in candidates),
        tuple(ranking.probabilities[: len(candidates)]),
    )
