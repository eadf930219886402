"""What `lm` needs of a masked language model."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from kee.solvers.backbones.layers import Prepare

SAMPLED_WEIGHTS = 64
Gaps = tuple[list[int], list[int]]
"""The row of each masked token, and its place in the row."""


class MaskedNetwork(ABC):
    """Opened first and loaded later, so that an adapter can be matched to it, and merged as it loads."""

    tokeniser: Tokenizer
    mask: int
    padding: int
    limit: int
    """The most tokens in a row."""
    fingerprint: str
    """Tells a backbone by its weights, so that an adapter knows its own under any name or folder."""
    needs_floats: bool
    linears: dict[str, nn.Module]
    """Once it is loaded, the linear parts of its layers, by names such as "3.output.dense"."""

    @abstractmethod
    def load(self, prepare: Prepare, device: torch.device) -> None: ...

    @abstractmethod
    def logits(self, tokens: Tensor, present: Tensor, gaps: Gaps) -> Tensor:
        """(gaps, vocabulary), from tokens and whether each is more than padding: (rows, length)."""

    def padded(self, rows: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
        tokens = pad_sequence(list(map(torch.tensor, rows)), batch_first=True, padding_value=-1)
        return tokens.where(tokens >= 0, self.padding), tokens >= 0


def fingerprint(samples: Iterable[Tensor]) -> str:
    """Of the first `SAMPLED_WEIGHTS` numbers in each of the layers' parameters."""
    return hashlib.sha256(torch.cat(list(samples)).numpy().tobytes()).hexdigest()[:16]
