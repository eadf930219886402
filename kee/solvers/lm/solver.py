"""`lm`: the candidate that a masked language model finds likeliest in the pronoun's place."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from kee.problems import Evidence, Prediction, PronounProblem
from kee.progress import Progress
from kee.solvers.context_solver import softmax
from kee.solvers.lm.cloze import Cloze, MaskedModel
from kee.text import tokenise
from kee.vectors import Floats

_CITED_WORDS = 3


class Reading(NamedTuple):
    scores: Floats
    """For each candidate, the mean log probability of its tokens."""
    words: list[Evidence]
    """What hiding each word would take from the best candidate's lead, to first order."""
    flags: tuple[str, ...]


class LanguageModelSolver:
    def __init__(self, masked: MaskedModel, cite_words: bool, progress: Progress) -> None:
        """`cite_words` adds a backward pass, which doubles the time."""
        self._masked, self._cite_words, self._progress = masked, cite_words, progress

    def solve(self, problems: Sequence[PronounProblem]) -> list[Prediction]:
        return [
            Prediction.from_scores(softmax(scores).tolist(), words, flags)
            for scores, words, flags in self.read(problems)
        ]

    def read(self, problems: Sequence[PronounProblem]) -> list[Reading]:
        clozes = [self._masked.cloze(problem) for problem in problems]
        readings: dict[int, Reading] = {}
        with self._progress.task("Reading", len(clozes)) as advance, torch.set_grad_enabled(self._cite_words):
            for batch in self._masked.batches(clozes):
                own = self._read([clozes[index] for index in batch], [problems[index] for index in batch])
                readings.update(zip(batch, own, strict=True))
                advance(len(batch))
        return [readings[index] for index in range(len(clozes))]

    def _read(self, clozes: list[Cloze], problems: list[PronounProblem]) -> list[Reading]:
        tokens, present = self._masked.inputs(clozes)
        # Added to the attention that each token gets, so its gradient tells what hiding the token would do.
        bias = torch.where(present, 0.0, torch.finfo(torch.float32).min).requires_grad_(self._cite_words)
        mask = bias[:, None, None, :].expand(-1, 1, bias.shape[1], -1) if self._cite_words else present
        scores = self._masked.scores(clozes, input_ids=tokens, attention_mask=mask)
        cited: list[list[Evidence]] = [[] for _ in clozes]
        if self._cite_words:
            leads = torch.stack([-own.topk(2).values.diff() for own in scores])
            pulls = torch.split(torch.autograd.grad(leads.sum(), bias)[0], [len(one.rows) for one in clozes])
            cited = list(map(_cite, problems, clozes, scores, pulls))
        return [
            Reading(
                np.asarray(own.detach().cpu()),
                words,
                ("long passage: only the parts near the pronoun and the candidates were read",)
                * cloze.shortened,
            )
            for cloze, own, words in zip(clozes, scores, cited, strict=True)
        ]


def _cite(problem: PronounProblem, cloze: Cloze, scores: Tensor, pulls: Tensor) -> list[Evidence]:
    """A candidate's own words are left out: that it must be mentioned to be chosen is no reason."""
    named = {word for candidate in problem.candidates for word in tokenise(candidate)}
    totals: dict[str, float] = defaultdict(float)
    for row, row_pulls in zip(cloze.rows, pulls.tolist(), strict=True):
        for word, pull in zip(row.words, row_pulls, strict=False):
            totals[word] += pull
    words = [word for word in totals if totals[word] > 0 and not named.issuperset(tokenise(word))]
    strongest = sorted(words, key=totals.__getitem__, reverse=True)[:_CITED_WORDS]
    return [Evidence("context", word, int(scores.argmax()), totals[word]) for word in strongest]
