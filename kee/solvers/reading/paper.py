"""`qa-lstm`, `bidaf` and `elirf`: how the paper's networks are fed, fitted and explained."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from kee.problems import Evidence
from kee.progress import Progress
from kee.solvers.reading.background import Background
from kee.solvers.reading.lexicon import Lexicon, Question, rows_by_story
from kee.solvers.reading.paper_network import NETWORKS, Elirf, Triples
from kee.solvers.reading.system import (
    FEWEST_STEPS,
    Rows,
    System,
    by_question,
    cited_sentence,
    lead_gradient,
)

_STORIES_IN_BATCH = 8
_QUESTIONS_ON_STORY = 32
_RIVALRY = 0.7
"""The share of the loss that sets a question's answers against each other. The rest is the paper's."""


@dataclass(frozen=True)
class Embedded:
    questions: Sequence[Question]
    table: Tensor

    def triples(self, rows: Rows) -> Triples:
        return Triples.of([self.questions[row] for row in rows], self.table)


class PaperSystem(System[Embedded]):
    def __init__(self, name: str, background: Background, hidden: int) -> None:
        super().__init__(background)
        self.network = NETWORKS[name](background.dim, hidden, background.longest)

    def prepare(self, lexicon: Lexicon, progress: Progress) -> Embedded:
        # Common words are short vectors, as in skip-gram itself, or they would drown a story's mean.
        rarity = self.background.rarity[self.background.columns(lexicon)]
        lengths = np.sqrt((0.1 + rarity) * self.background.dim)
        table = self.background.whitened(lexicon) * lengths[:, None]
        return Embedded(lexicon.questions, torch.from_numpy(table).to(self.device))

    def shuffled(self, questions: Sequence[Question], random: np.random.Generator) -> list[list[int]]:
        """Whole stories, of about one length."""
        groups = [
            rows[start : start + _QUESTIONS_ON_STORY]
            for rows in rows_by_story(questions)
            for start in range(0, len(rows), _QUESTIONS_ON_STORY)
        ]
        lengths = np.array([len(questions[rows[0]].story.words) for rows in groups])
        order = np.argsort(lengths * random.lognormal(0, 0.05, len(groups)))
        steps = max(math.ceil(len(groups) / _STORIES_IN_BATCH), min(FEWEST_STEPS, math.ceil(len(groups) / 2)))
        batches = [[row for group in part for row in groups[group]] for part in np.array_split(order, steps)]
        return [batches[step] for step in random.permutation(steps)]

    def loss(self, prepared: Embedded, rows: Rows, answers: Tensor) -> Tensor:
        batch = prepared.triples(rows)
        logits = self.network(batch, self.network.encode(batch))
        right = torch.zeros_like(logits).index_fill(0, batch.choices.rows[:, 0] + answers, 1)
        alone = functional.binary_cross_entropy_with_logits(logits, right)
        return torch.lerp(alone, functional.nll_loss(by_question(logits, batch.choices), answers), _RIVALRY)

    def scores(self, prepared: Embedded, rows: Rows) -> Tensor:
        batch = prepared.triples(rows)
        return by_question(self.network(batch, self.network.encode(batch)), batch.choices)

    def explained(self, prepared: Embedded, rows: Rows) -> tuple[Tensor, list[list[Evidence]]]:
        """Only `elirf` lets the story meet the answer. S3 is linear in A, so each word's share is exact."""
        network = self.network
        if not isinstance(network, Elirf):
            return self.scores(prepared, rows), [[] for _ in rows]
        batch = prepared.triples(rows)
        encoded = network.encode(batch)
        with torch.enable_grad():
            attention = network.attention(batch, encoded).requires_grad_()
            scores = by_question(network(batch, encoded, attention), batch.choices)
            shares = attention.detach() * lead_gradient(scores, attention)
        by_word = batch.questions.first_first.pad(batch.asked.unpad(shares)).sum(1).cpu().numpy()
        evidence = []
        for row, last_first, choice in zip(rows, by_word, scores.argmax(1).tolist(), strict=True):
            story = prepared.questions[row].story
            weights = last_first[: len(story.words)][::-1]
            evidence.append(cited_sentence(story, story.sentence_of, weights, choice))
        return scores, evidence
