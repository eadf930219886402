"""One of `reader`'s networks. It reads the question and choices, each word with how it meets the story."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import pad, relu

from kee.solvers.reading.layers import Block, Dropout, rows_of

OWN_VECTORS = 2500
"""So many of the commonest words also learn a vector of their own."""


@dataclass(frozen=True)
class Words:
    """Each question's words and then its choices', end to end. A part is a question or a choice."""

    vectors: Tensor
    aligned: Tensor
    columns: Tensor
    features: Tensor
    rarity: Tensor
    part_of: Tensor
    question_of: Tensor
    context: Tensor
    """A row for each question."""
    question_parts: Tensor
    choice_parts: Tensor
    asking: Tensor
    """Each choice's question."""
    choices: Block
    polarity: Tensor
    """For each choice: 1 if it starts with yes, and -1 with no."""

    def sums(self, values: Tensor) -> Tensor:
        return self._zeros(values).index_add(0, self.part_of, values)

    def maxima(self, values: Tensor) -> Tensor:
        places = self.part_of[:, None].expand_as(values)
        return self._zeros(values).scatter_reduce(0, places, values, "amax", include_self=False)

    def _zeros(self, values: Tensor) -> Tensor:
        return values.new_zeros(len(self.question_parts) + len(self.choice_parts), values.shape[1])


def pooled_features(words: Words) -> Tensor:
    """For the linear model. The question's matches speak for "yes" and against "no"."""
    features, weights = words.features, words.rarity[:, None]
    sums = words.sums(features * weights)
    means, least = sums / (words.sums(weights) + 0.1), -words.maxima(-features)
    choice = torch.cat([sums, means, least, words.maxima(features)], 1)[words.choice_parts]
    question = torch.cat([means, least], 1)[words.question_parts[words.asking]]
    polarity = words.polarity[:, None]
    return torch.cat([choice, choice * polarity.abs(), question * polarity, polarity], 1)


class Dropouts(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.light, self.usual, self.heavy = Dropout(0.12), Dropout(0.3), Dropout(0.5)


class Member(nn.Module):
    def __init__(self, dim: int, features: int, context: int, hidden: int) -> None:
        super().__init__()
        self.own = nn.Parameter(torch.randn(OWN_VECTORS + 1, hidden) * 0.05)
        self.vector, self.aligned = nn.Linear(dim, hidden), nn.Linear(2 * dim, hidden)
        self.features = nn.Linear(features, 2 * hidden)
        self.neighbours = nn.Linear(3 * hidden, hidden)
        self.second = nn.Linear(hidden, hidden)
        self.question, self.choice = nn.Linear(2 * hidden, 4 * hidden), nn.Linear(2 * hidden, hidden)
        self.context = nn.Linear(context, hidden)
        self.joint, self.output = nn.Linear(4 * hidden, hidden), nn.Linear(hidden, 1)

    def forward(self, words: Words, drop: Dropouts) -> Tensor:
        """A logit for each choice."""
        matches, matches_again = self.features(drop.light(words.features)).chunk(2, 1)
        first = self._in_context(words, matches, drop)
        question = self.question(drop.usual(_pooled(first, words, words.question_parts)))
        to_words, to_choices = question.tensor_split([first.shape[1]], 1)
        second = self.second(drop.light(first)) + matches_again + rows_of(to_words, words.question_of)
        choice = self.choice(drop.usual(_pooled(first + relu(second), words, words.choice_parts)))

        wanted, gate, asked = rows_of(to_choices, words.asking).chunk(3, 1)
        gate = gate + rows_of(self.context(drop.heavy(words.context)), words.asking)
        joint = self.joint(torch.cat([choice, choice * wanted, choice * gate.tanh(), asked], 1))
        agreement = (choice * wanted).sum(1) * choice.shape[1] ** -0.5
        logits: Tensor = self.output(drop.light(relu(joint)))[:, 0] + agreement
        return logits

    def _in_context(self, words: Words, matches: Tensor, drop: Dropouts) -> Tensor:
        meaning = self.vector(drop.usual(words.vectors)) + drop.usual(rows_of(self.own, words.columns))
        # Now and then a word is hidden, so that its matches must answer alone.
        meaning = meaning * drop.light(torch.ones_like(meaning[:, :1]))
        alone = meaning + matches + self.aligned(drop.usual(words.aligned))
        seen = drop.light(relu(alone))
        joined = (words.part_of[1:] == words.part_of[:-1])[:, None]
        before, after = pad(seen[:-1] * joined, (0, 0, 1, 0)), pad(seen[1:] * joined, (0, 0, 0, 1))
        return relu(alone + self.neighbours(torch.cat([before, seen, after], 1)))


def _pooled(states: Tensor, words: Words, parts: Tensor) -> Tensor:
    lengths = words.sums(torch.ones_like(states[:, :1]))
    return rows_of(torch.cat([words.sums(states) / lengths**0.7, words.maxima(states)], 1), parts)
