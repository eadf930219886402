"""The words that decide a problem, and those of each choice. No tagger: it must serve any solver, at once."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from kee.problems import ChoiceProblem, Evidence, PronounProblem
from kee.solvers.content_words import content_words
from kee.solvers.mentions import PREPOSITIONS, without_clitic, word_set
from kee.text import tokenise

CONTEXT = "context"
"""The source of evidence that is a word of the passage."""
MOST_CUES = 8
_CLAUSE_WORDS, _CHOICE_WORDS = 4, 4
_EMPTY = PREPOSITIONS | word_set(
    """after before until since though although however up down out off still even only much more most less
    how why yes within without during between against ever again"""
)
_CLAUSE_END = re.compile(r"[.!?;:,]\s|[.!?]$")
_SENTENCE = re.compile(r"[^.!?]+")
_COPA_KINDS = ("cause", "effect")


@dataclass(frozen=True)
class Cues:
    context: list[str]
    """The likeliest to decide come first."""
    choices: list[list[str]]
    """Without the words that all choices share."""
    names: frozenset[str]
    """Words of the choices that are proper names, of which no vector is expected."""

    @property
    def words(self) -> list[str]:
        return [*self.context, *(word for words in self.choices for word in words)]


def find_cues(
    problem: PronounProblem | ChoiceProblem, evidence: Sequence[Evidence], twin: PronounProblem | None = None
) -> Cues:
    """Where twins differ, the words that the solver cites, and those by the pronoun or in the question."""
    choices = [_content(tokenise(choice)) for choice in problem.choices]
    taken = {word for words in choices for word in words}
    shared = taken.intersection(*choices)
    cited = [one.text for one in sorted(evidence, key=lambda one: -abs(one.weight)) if one.source == CONTEXT]
    cited = [words[0] for words in map(tokenise, cited) if len(words) == 1]
    text = problem.text if isinstance(problem, PronounProblem) else problem.story
    names = _names(text)
    if isinstance(problem, PronounProblem):
        own = set(tokenise(twin.text if twin else text))
        found = [*(word for word in tokenise(text) if word not in own), *_clause(problem, taken), *cited]
        names |= {word for name in problem.candidates if name.istitle() for word in _content(tokenise(name))}
    else:
        question = [] if problem.kind in _COPA_KINDS else tokenise(problem.question)
        quoted = " ".join(one.text for one in evidence if " " in one.text and one.text in text)
        found = [*question, *cited, *_nearest_sentence(quoted or text, taken.union(_content(question)))]
    context = [word for word in _content(found) if word not in taken and word not in names]
    distinct = [[word for word in words if word not in shared][-_CHOICE_WORDS:] for words in choices]
    return Cues(context[:MOST_CUES], distinct, names)


def _content(words: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(without_clitic(word) for word in words if _has_content(word)))


@lru_cache(1 << 16)
def _has_content(word: str) -> bool:
    return word not in _EMPTY and bool(content_words(word, {}))


@lru_cache(64)
def _names(text: str) -> frozenset[str]:
    """Words with a capital that no sentence's start explains."""
    capitalised = re.findall(r"(?<=[\w,;] )[A-Z][\w'’-]+", text)
    return frozenset(_content(tokenise(" ".join(capitalised))))


def _clause(problem: PronounProblem, taken: set[str]) -> list[str]:
    """The words from the pronoun to the next punctuation or, where there are none, those just before it."""
    after = _CLAUSE_END.split(problem.text[problem.offset + len(problem.pronoun) :], maxsplit=1)[0]
    sides = tokenise(after), tokenise(problem.text[: problem.offset])[::-1]
    kept = ([word for word in _content(side) if word not in taken] for side in sides)
    return next(filter(None, kept), [])[:_CLAUSE_WORDS]


def _nearest_sentence(story: str, words: set[str]) -> list[str]:
    return max(_sentences(story), key=lambda sentence: len(words.intersection(sentence)), default=[])


@lru_cache(64)
def _sentences(story: str) -> list[list[str]]:
    return [tokenise(sentence) for sentence in _SENTENCE.findall(story)]
