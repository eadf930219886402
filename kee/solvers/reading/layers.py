"""What the networks share. Words lie end to end, so that padding costs little and never leaks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from kee.solvers.reading.lexicon import Ids

_NOISE = 1 << 21
_FORGET, _CELL = 1, 2


class Dropout(nn.Module):
    """Each mask is a slice of one long mask, from a random place, since a CPU is slow to draw them."""

    mask: Tensor

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.register_buffer("mask", (torch.rand(_NOISE) >= rate) / (1 - rate), persistent=False)

    def forward(self, values: Tensor) -> Tensor:
        if not self.training:
            return values
        size, start = values.numel(), int(torch.randint(_NOISE // 2, ()))
        mask = self.mask if size <= _NOISE // 2 else self.mask.repeat(size // _NOISE + 2)
        return values * mask[start : start + size].view(values.shape)


@dataclass(frozen=True)
class Block:
    """Turns the words of several texts into a block that is padded with zeros at the end, and back."""

    rows: Tensor
    """(texts, longest): the word at each place, or one past the last word."""
    places: Tensor
    """(words)"""

    @classmethod
    def of(cls, lengths: Sequence[int], device: torch.device, last_first: bool = False) -> "Block":
        sizes = np.array(lengths)[:, None]
        ends, steps = sizes.cumsum(0), np.arange(sizes.max())
        rows = np.where(steps < sizes, ends - 1 - steps if last_first else ends - sizes + steps, ends[-1])
        places = np.argsort(rows, axis=None, kind="stable")[: sum(lengths)]
        return cls(torch.from_numpy(rows).to(device), torch.from_numpy(places).to(device))

    @property
    def real(self) -> Tensor:
        return self.rows < len(self.places)

    def pad(self, words: Tensor) -> Tensor:
        return rows_of(nn.functional.pad(words, (0, 0, 0, 1)), self.rows)

    def unpad(self, block: Tensor) -> Tensor:
        return rows_of(block.flatten(0, 1), self.places)


@dataclass(frozen=True)
class Texts:
    vectors: Tensor
    """(words, dim)"""
    first_first: Block
    last_first: Block

    @classmethod
    def of(cls, texts: Sequence[Ids], table: Tensor) -> "Texts":
        words = torch.from_numpy(np.concatenate(texts)).to(table.device)
        lengths = list(map(len, texts))
        return cls(rows_of(table, words), *(Block.of(lengths, table.device, last) for last in (False, True)))


class Encoder(nn.Module):
    """A BiLSTM, with batch normalisation and dropout before and after it."""

    def __init__(self, dim: int, hidden: int) -> None:
        super().__init__()
        self.before, self.after = nn.BatchNorm1d(dim), nn.BatchNorm1d(2 * hidden)
        # A bidirectional LSTM would read the padding first, or need packing, which is slow on a CPU.
        self.directions = nn.ModuleList(nn.LSTM(dim, hidden, batch_first=True) for _ in range(2))
        # Each state starts as a rotation of its own word, with little memory, which dot products can match.
        rotations = nn.init.orthogonal_(torch.empty(2 * hidden, dim)).chunk(2)
        for lstm, rotation in zip(self.directions, rotations, strict=True):
            inputs, _, bias, other_bias = (each.data.view(4, hidden, -1) for each in lstm.parameters())
            inputs.mul_(0.5)[_CELL] = 0.6 * rotation
            bias.zero_()[_FORGET] = -1
            other_bias.zero_()

    def forward(self, texts: Texts, dropout: Dropout) -> Tensor:
        """(words, 2 * hidden)"""
        words = dropout(_normalised(self.before, texts.vectors))
        blocks = texts.first_first, texts.last_first
        states = [
            each.unpad(lstm(each.pad(words))[0]) for lstm, each in zip(self.directions, blocks, strict=True)
        ]
        encoded: Tensor = dropout(_normalised(self.after, torch.cat(states, 1)))
        return encoded


def owners(sizes: Sequence[int], device: torch.device) -> Tensor:
    """For each member of groups of these sizes, its group."""
    return torch.from_numpy(np.repeat(np.arange(len(sizes)), sizes)).to(device)


def rows_of(table: Tensor, rows: Tensor) -> Tensor:
    """`table[rows]`, whose gradient is several times slower."""
    return table.index_select(0, rows.flatten()).view(*rows.shape, *table.shape[1:])


def _normalised(norm: nn.BatchNorm1d, words: Tensor) -> Tensor:
    """One word alone has no variance, which torch refuses."""
    result: Tensor = norm(words) if len(words) > 1 else norm(words.expand(2, -1))[:1]
    return result
