"""`lm`: the candidate that a masked language model finds likeliest in the pronoun's place."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from scipy.special import softmax

from kee.problems import Evidence, Prediction, PronounProblem
from kee.progress import Progress
from kee.solvers.content_words import content_words, is_negated
from kee.solvers.lm.cloze import Cloze, MaskedModel
from kee.solvers.mentions import without_clitic
from kee.text import find_tokens, tokenise
from kee.vectors import Floats

_TRIED_WORDS = 4
_LEAST_FALL = 0.1
# What is said of a pronoun mostly follows it.
_FARTHER_IF_BEFORE = 2


class Reading(NamedTuple):
    scores: Floats
    """For each candidate, the mean log probability of its tokens."""
    words: list[Evidence]
    """Each with what its deletion takes from the best candidate's lead."""
    flags: tuple[str, ...]


class LanguageModelSolver:
    def __init__(self, masked: MaskedModel, cite_words: bool, progress: Progress) -> None:
        """`cite_words` reads each passage again for each word that it tries."""
        self._masked, self._cite_words, self._progress = masked, cite_words, progress

    def solve(self, problems: Sequence[PronounProblem]) -> list[Prediction]:
        return [
            Prediction.from_scores(softmax(scores).tolist(), words, flags)
            for scores, words, flags in self.read(problems)
        ]

    def read(self, problems: Sequence[PronounProblem]) -> list[Reading]:
        tried = [_nearest_words(problem) if self._cite_words else [] for problem in problems]
        clozes = [self._masked.cloze(problem) for problem in problems]
        changed = [
            self._masked.cloze(without_word(problem, word))
            for problem, words in zip(problems, tried, strict=True)
            for word in words
        ]
        scores = self._scores([*clozes, *changed])
        after = iter(scores[len(clozes) :])
        return [
            Reading(
                own,
                _cited(own, {word: next(after) for word in words}),
                ("long passage: only the parts near the pronoun and the candidates were read",)
                * cloze.shortened,
            )
            for cloze, own, words in zip(clozes, scores, tried, strict=False)
        ]

    @torch.inference_mode()
    def _scores(self, clozes: list[Cloze]) -> list[Floats]:
        scores: dict[int, torch.Tensor] = {}
        with self._progress.task("Reading", len(clozes)) as advance:
            for batch in self._masked.batches(clozes):
                scores.update(zip(batch, self._masked.scores([clozes[i] for i in batch]), strict=True))
                advance(len(batch))
        return [np.asarray(scores[index].cpu()) for index in range(len(clozes))]


def lead(scores: Floats, choice: int) -> float:
    return float(scores[choice] - np.delete(scores, choice).max())


def without_word(problem: PronounProblem, word: str) -> PronounProblem:
    text, offset = problem.text, problem.offset
    for token in reversed(find_tokens(text, cased=True)):
        if token.word == word and not token.start <= problem.offset < token.end:
            text = text[: token.start] + text[token.end :]
            offset -= (token.end - token.start) * (token.start < offset)
    return replace(problem, text=text, offset=offset, spans=())


def _nearest_words(problem: PronounProblem) -> list[str]:
    """A candidate's own words are left out: that it must be mentioned to be chosen is no reason."""
    named = {word for phrase in (problem.pronoun, *problem.candidates) for word in tokenise(phrase)}
    distances = (
        (max(start - problem.offset, _FARTHER_IF_BEFORE * (problem.offset - end)), word)
        for word, start, end in find_tokens(problem.text, cased=True)
        if not start <= problem.offset < end
        and without_clitic(word.lower()) not in named
        and (content_words(word, {}) or is_negated(word))
    )
    return list(dict.fromkeys(word for _, word in sorted(distances)))[:_TRIED_WORDS]


def _cited(scores: Floats, without: dict[str, Floats]) -> list[Evidence]:
    best = int(scores.argmax())
    falls = sorted(
        ((lead(scores, best) - lead(own, best), word) for word, own in without.items()), reverse=True
    )
    return [Evidence("context", word, best, fall) for fall, word in falls if fall >= _LEAST_FALL]
