"""The three networks of González, Hurtado, Segarra and Pla (SemEval-2018 Task 11).

X, Q and R are the encoded story, question and answer. The paper pads them at the front and gives each cell of
the flattened matrices a weight, so a weight belongs to a distance from the end. Words farther from it than
any in training share the farthest weight. Of the softmax layer's two outputs only the difference counts, and
that is the logit here.
"""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

import torch
from torch import Tensor, nn

from kee.solvers.reading.layers import Block, Dropout, Encoder, Texts, owners, rows_of
from kee.solvers.reading.lexicon import Question

DROPOUT = 0.3
_NEVER = -1e9
# Attention starts out nearly even, since matching an answer with the whole story is what pays first.
_SHARPNESS = 0.15


@dataclass(frozen=True)
class Triples:
    stories: Texts
    questions: Texts
    answers: Texts
    asked: Block
    """The words of all the questions on each story."""
    choices: Block
    """The answers to each question."""
    story_of: Tensor
    """For each question."""
    question_of: Tensor
    """For each answer."""

    @classmethod
    def of(cls, questions: Sequence[Question], table: Tensor) -> "Triples":
        """Neighbouring questions on one story share its encoding."""
        groups = [list(group) for _, group in groupby(questions, attrgetter("story"))]
        choices = [len(each.choices) for each in questions]
        return cls(
            Texts.of([group[0].story.words for group in groups], table),
            Texts.of([each.words for each in questions], table),
            Texts.of([choice for each in questions for choice in each.choices], table),
            Block.of([sum(len(each.words) for each in group) for group in groups], table.device),
            Block.of(choices, table.device),
            owners(list(map(len, groups)), table.device),
            owners(choices, table.device),
        )


@dataclass(frozen=True)
class Encoded:
    """Every block has the last word first."""

    x: Tensor
    """(stories, longest, width)"""
    q: Tensor
    """(words, width)"""
    r: Tensor
    """(words, width)"""
    s1_by_story: Tensor
    """(stories, words of its questions, longest story)"""
    s1: Tensor
    """(questions, longest question, longest story)"""
    s2: Tensor
    """(answers, longest answer, longest question)"""


class QaLstm(nn.Module):
    """S1 = Q X' and S2 = R Q', flattened."""

    def __init__(self, dim: int, hidden: int, longest: Sequence[int]) -> None:
        super().__init__()
        story, question, answer = longest
        self.dropout = Dropout(DROPOUT)
        self.story = Encoder(dim, hidden)
        # Separate encoders that start alike give a word the same state in each, so matching works at once.
        self.question, self.answer = copy.deepcopy(self.story), copy.deepcopy(self.story)
        self.s1, self.s2 = _Cells(question, story, 0.002), _Cells(answer, question, 0.1)
        self.bias = nn.Parameter(torch.zeros(1))
        self._scale = (2 * hidden) ** -0.5

    def encode(self, batch: Triples) -> Encoded:
        x = batch.stories.last_first.pad(self.story(batch.stories, self.dropout))
        q = self.question(batch.questions, self.dropout) * self._scale
        r = self.answer(batch.answers, self.dropout)
        by_story = batch.asked.pad(q) @ x.mT
        s1 = batch.questions.last_first.pad(batch.asked.unpad(by_story))
        return Encoded(x, q, r, by_story, s1, _products(r, q, batch))

    def forward(self, batch: Triples, encoded: Encoded) -> Tensor:
        logits: Tensor = self.bias + self.s1(encoded.s1)[batch.question_of] + self.s2(encoded.s2)
        return logits


class Elirf(QaLstm):
    """Adds S3 = R (A X)', where A is the row softmax of S1, of the states and of the words' own vectors.

    Separate encoders drift apart, so by the states alone an answer's word hardly finds itself in the story.
    """

    def __init__(self, dim: int, hidden: int, longest: Sequence[int]) -> None:
        super().__init__(dim, hidden, longest)
        self.s3 = _Cells(longest[2], longest[1], 0.5)
        self.s3_of_words = _Cells(longest[2], longest[1], 12 / dim)

    def attention(self, batch: Triples, encoded: Encoded) -> Tensor:
        padding = ~batch.stories.last_first.real[:, None]
        return (encoded.s1_by_story * _SHARPNESS).masked_fill(padding, _NEVER).softmax(2)

    def forward(self, batch: Triples, encoded: Encoded, attention: Tensor | None = None) -> Tensor:
        attention = self.attention(batch, encoded) if attention is None else attention
        attended = batch.asked.unpad(attention @ encoded.x) * self._scale
        words = batch.asked.unpad(attention @ batch.stories.last_first.pad(batch.stories.vectors))
        logits: Tensor = (
            super().forward(batch, encoded)
            + self.s3(_products(encoded.r, attended, batch))
            + self.s3_of_words(_products(batch.answers.vectors, words, batch))
        )
        return logits


class Bidaf(QaLstm):
    """Adds attention both ways between story and question, and between answer and question."""

    def __init__(self, dim: int, hidden: int, longest: Sequence[int]) -> None:
        super().__init__(dim, hidden, longest)
        self.with_story = _BothWays(longest[0], 2 * hidden, 0.02)
        self.with_answer = _BothWays(longest[2], 2 * hidden, 0.5)

    def forward(self, batch: Triples, encoded: Encoded) -> Tensor:
        stories, questions, answers = (
            each.last_first for each in (batch.stories, batch.questions, batch.answers)
        )
        q, real, asking = questions.pad(encoded.q), questions.real, batch.question_of
        x = rows_of(encoded.x, batch.story_of)
        of_story = self.with_story(encoded.s1.mT, x, stories.real[batch.story_of], q, real)
        r = answers.pad(encoded.r)
        of_answer = self.with_answer(encoded.s2, r, answers.real, rows_of(q, asking), real[asking])
        logits: Tensor = super().forward(batch, encoded) + of_story[asking] + of_answer
        return logits


NETWORKS: dict[str, type[QaLstm]] = {"qa-lstm": QaLstm, "bidaf": Bidaf, "elirf": Elirf}


class _Cells(nn.Module):
    """One matrix's share of the softmax layer."""

    def __init__(self, rows: int, columns: int, scale: float) -> None:
        super().__init__()
        # Few texts are long, so most cells are seldom seen. Each learns its difference from row * column.
        self.rows = nn.Parameter(torch.arange(1.0, rows + 1)[:, None] ** -0.5)
        self.columns = nn.Parameter(torch.arange(1.0, columns + 1) ** -0.5)
        self.own = nn.Parameter(torch.zeros(rows, columns))
        self._scale = scale

    def forward(self, matrices: Tensor) -> Tensor:
        weights = self.rows * self.columns + 0.3 * self.own
        weights = _stretched(_stretched(weights, matrices.shape[2], 1), matrices.shape[1], 0)
        return matrices.flatten(1) @ weights.flatten() * self._scale


class _BothWays(nn.Module):
    """The softmax layer's share for what each word sees of the question, and the question of the text."""

    def __init__(self, longest: int, width: int, scale: float) -> None:
        super().__init__()
        self.to_question = nn.Parameter(torch.zeros(longest, width))
        self.to_text = nn.Parameter(torch.zeros(width))
        self._scale = scale

    def forward(self, similar: Tensor, text: Tensor, in_text: Tensor, q: Tensor, in_q: Tensor) -> Tensor:
        similar = similar.masked_fill(~in_q[:, None], _NEVER)
        along = (q @ _stretched(self.to_question, text.shape[1], 0).T).mT
        forth = ((similar.softmax(2) * along).sum(2) * in_text).sum(1) * self._scale
        back = similar.amax(2).masked_fill(~in_text, _NEVER).softmax(1) * (text @ self.to_text)
        return forth + back.sum(1) * 0.1


def _stretched(weights: Tensor, size: int, axis: int) -> Tensor:
    places = torch.arange(size, device=weights.device).clamp(max=weights.shape[axis] - 1)
    return weights.index_select(axis, places)


def _products(r: Tensor, q: Tensor, batch: Triples) -> Tensor:
    """(answers, longest answer, longest question). One large product is quicker than many small ones."""
    every = nn.functional.pad(r @ q.T, (0, 1, 0, 1))
    rows, columns = batch.answers.last_first.rows, batch.questions.last_first.rows[batch.question_of]
    return rows_of(every.flatten(), rows[:, :, None] * every.shape[1] + columns[:, None])
