"""What NKAM learns from: passages with pairs of mentions, marked as the same thing or not."""

from collections.abc import Iterator
from typing import NamedTuple

from kee.problems import Dataset, PronounProblem
from kee.solvers.mentions import Span, find_mentions


class Pair(NamedTuple):
    pronoun: Span
    candidate: Span
    same: bool


class Passage(NamedTuple):
    words: list[str]
    pairs: list[Pair]


def problem_pairs(dataset: Dataset[PronounProblem]) -> Iterator[Passage]:
    for problem, answer in zip(dataset.problems, dataset.answers, strict=True):
        mentions = find_mentions(problem)
        candidates = enumerate(mentions.candidates)
        yield Passage(
            mentions.words,
            [Pair(mentions.pronoun, span, choice == answer) for choice, span in candidates if span],
        )
