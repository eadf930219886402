"""From a ranked pronoun in a long text to a short problem for any solver."""

from kee.problems import PronounProblem
from kee.solvers.salience.document import Document
from kee.solvers.salience.phrases import Phrase
from kee.solvers.salience.ranking import Ranking

MOST_CANDIDATES = 5
_LEAST_PRIOR = 0.01
_CONTEXT = 200
"""Characters of earlier sentences that are kept even where no candidate stands in them."""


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
    near = range(document.sentence_at(pronoun.start - _CONTEXT) + 1, last)
    opening = (0,) if pronoun.start <= _CONTEXT else ()
    text, shifts = "", {}
    for number in sorted(
        {*opening, *near, max(last - 1, 0), last, *(one.head.sentence for one in candidates)}
    ):
        start, end = document.sentences[number][0].start, document.sentences[number][-1].end
        text += " " * bool(text)
        shifts[number] = len(text) - start
        text += document.text[start:end]
    return PronounProblem(
        name,
        text,
        pronoun.head.text,
        pronoun.start + shifts[last],
        tuple(map(document.words, candidates)),
        tuple(
            (one.start + shifts[one.head.sentence], one.end + shifts[one.head.sentence]) for one in candidates
        ),
        tuple(ranking.probabilities[: len(candidates)]),
    )
