"""`reader`: several small networks and a linear model, whose logits are averaged."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from kee.problems import Evidence
from kee.progress import Progress
from kee.solvers.reading.background import Background
from kee.solvers.reading.examples import Examples
from kee.solvers.reading.layers import Block, owners
from kee.solvers.reading.lexicon import Lexicon, Question
from kee.solvers.reading.linear import fit_linear
from kee.solvers.reading.links import Edge
from kee.solvers.reading.matching import FEATURES, OF_LINKS, OF_MATCH, STORY_WORDS, STRENGTH
from kee.solvers.reading.reader_network import OWN_VECTORS, Dropouts, Member, Words, pooled_features
from kee.solvers.reading.system import (
    FEWEST_STEPS,
    LEAST_EVIDENCE,
    Rows,
    System,
    by_question,
    cited_sentence,
    lead_gradient,
)
from kee.vectors import Floats

_BATCH = 64
_LINEAR_SHARE = 0.35
_CLEAR_MATCH = 0.3
_CITED_EDGES = 3
# A story of many pages has counts that no network has seen.
_MOST_DEVIATIONS = 8


class Reader(System[Examples]):
    centre: Tensor
    scale: Tensor
    pooled_weights: Tensor

    def __init__(self, background: Background, hidden: int, members: int) -> None:
        super().__init__(background)
        context = 2 * background.dim + STORY_WORDS
        self.dropouts = Dropouts()
        self.members = nn.ModuleList(
            Member(background.dim, FEATURES, context, hidden) for _ in range(members)
        )
        self.register_buffer("centre", torch.zeros(FEATURES + context))
        self.register_buffer("scale", torch.ones(FEATURES + context))
        self.register_buffer("pooled_weights", torch.zeros(10 * FEATURES + 1))

    def prepare(self, lexicon: Lexicon, progress: Progress) -> Examples:
        examples = Examples(lexicon, self.background, progress)
        if self.tables:
            logits = examples.crosses.matrix(self.tables["keys"]) @ self.tables["key_weights"]
            examples.of_keys = np.split(logits, examples.choices.cumsum()[:-1])
        return examples

    def adapt(self, examples: Examples, answers: Rows) -> None:
        features = np.concatenate([each.features for each in examples.matches])
        context = np.stack([each.context for each in examples.matches])
        spread = np.append(features.std(0), context.std(0))
        self.centre.copy_(self._tensor(np.append(features.mean(0), context.mean(0))))
        self.scale.copy_(self._tensor((spread > 1e-6) / (spread + 0.01)))
        batches = np.array_split(range(len(answers)), math.ceil(len(answers) / 512))
        pooled = torch.cat([pooled_features(self._words(examples, rows.tolist())) for rows in batches])
        keys, of_keys, of_pooled = fit_linear(
            examples.crosses, pooled.cpu().numpy(), examples.choices, np.array(answers)
        )
        self.tables = {"keys": keys, "key_weights": of_keys}
        self.pooled_weights.copy_(self._tensor(of_pooled))

    def shuffled(self, questions: Sequence[Question], random: np.random.Generator) -> list[list[int]]:
        steps = max(math.ceil(len(questions) / _BATCH), min(FEWEST_STEPS, len(questions)))
        return [rows.tolist() for rows in np.array_split(random.permutation(len(questions)), steps)]

    def loss(self, examples: Examples, rows: Rows, answers: Tensor) -> Tensor:
        """Each member answers for itself, or the linear model, which learns by heart, would starve them."""
        words = self._words(examples, rows)
        scores = [by_question(member(words, self.dropouts), words.choices) for member in self.members]
        return nn.functional.nll_loss(torch.cat(scores), answers.repeat(len(scores)))

    def scores(self, examples: Examples, rows: Rows) -> Tensor:
        return self._scores(examples, rows, self._words(examples, rows))

    def explained(self, examples: Examples, rows: Rows) -> tuple[Tensor, list[list[Evidence]]]:
        """A match or a link is worth its features times their gradients: what taking it away would cost."""
        words = self._words(examples, rows)
        with torch.enable_grad():
            words.features.requires_grad_()
            scores = self._scores(examples, rows, words)
            gradient = lead_gradient(scores, words.features)
        ends = np.cumsum([len(examples.matches[row].features) for row in rows])
        gradients = np.split((gradient * self.scale[:FEATURES]).cpu().numpy(), ends[:-1])
        each = zip(rows, gradients, scores.argmax(1).tolist(), strict=True)
        return scores, [_evidence(examples, *one) for one in each]

    def _scores(self, examples: Examples, rows: Rows, words: Words) -> Tensor:
        of_keys = self._tensor(np.concatenate([examples.of_keys[row] for row in rows]))
        linear = of_keys + pooled_features(words) @ self.pooled_weights
        networks = torch.stack([member(words, self.dropouts) for member in self.members]).mean(0)
        return by_question(torch.lerp(networks, linear, _LINEAR_SHARE), words.choices)

    def _words(self, examples: Examples, rows: Rows) -> Words:
        questions = [examples.lexicon.questions[row] for row in rows]
        matches = [examples.matches[row] for row in rows]
        words = np.concatenate([each.asked for each in questions])
        choices = examples.choices[list(rows)]
        question_parts = np.cumsum(choices + 1) - choices - 1
        vectors = examples.vectors[words] * math.sqrt(self.background.dim)
        aligned = np.concatenate([each.aligned for each in matches]) * math.sqrt(self.background.dim) / 2
        features = self._tensor(np.concatenate([each.features for each in matches]))
        context = self._tensor(np.stack([each.context for each in matches]))
        return Words(
            vectors=self._tensor(vectors),
            aligned=self._tensor(np.concatenate([aligned, aligned * vectors / 2], 1)),
            columns=self._tensor(np.minimum(examples.columns[words], OWN_VECTORS)),
            features=self._standard(features, slice(FEATURES)),
            rarity=self._tensor(examples.rarity[words]),
            part_of=owners([length for each in questions for length in each.lengths], self.device),
            question_of=owners([len(each.asked) for each in questions], self.device),
            context=self._standard(context, slice(FEATURES, None)),
            question_parts=self._tensor(question_parts),
            choice_parts=self._tensor(np.delete(np.arange(np.sum(choices + 1)), question_parts)),
            asking=owners(choices.tolist(), self.device),
            choices=Block.of(choices.tolist(), self.device),
            polarity=self._tensor(examples.polarity[[one[0] for each in questions for one in each.choices]]),
        )

    def _standard(self, values: Tensor, columns: slice) -> Tensor:
        return ((values - self.centre[columns]) * self.scale[columns]).clamp(
            -_MOST_DEVIATIONS, _MOST_DEVIATIONS
        )

    def _tensor(self, array: NDArray[Any]) -> Tensor:
        return torch.from_numpy(array).to(self.device)


def _evidence(examples: Examples, row: int, gradient: Floats, choice: int) -> list[Evidence]:
    question, matches = examples.lexicon.questions[row], examples.matches[row]
    worth = gradient * matches.features
    matched = worth[:, OF_MATCH].sum(1) * (matches.features[:, STRENGTH] >= _CLEAR_MATCH)
    lemmas = examples.lexicon.lemma_ids[question.asked]
    edges: dict[Edge, float] = defaultdict(float)
    for word, kind in np.argwhere(worth[:, OF_LINKS] >= LEAST_EVIDENCE):
        edges[examples.links.edge(lemmas[word], matches.linked[word, kind])] += float(
            worth[word, OF_LINKS][kind]
        )
    strongest = sorted(edges, key=edges.__getitem__, reverse=True)[:_CITED_EDGES]
    cited = cited_sentence(question.story, matches.sentences, matched, choice)
    return [*cited, *(Evidence(edge.kb, str(edge), choice, edges[edge]) for edge in strongest)]
