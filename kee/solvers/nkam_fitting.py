"""Fitting NKAM's network. Features are made a batch at a time, so memory grows only with the text."""

import math
from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits

from kee.errors import KeeError
from kee.progress import Progress
from kee.solvers.device import cpu_threads
from kee.solvers.fofe import Contexts
from kee.solvers.pairs import Passage
from kee.solvers.settings import FitSettings
from kee.vectors import Floats, Vectors

_BATCH = 512
_FEWEST_STEPS = 100
# Guessing costs 0.69.
_DIVERGED_LOSS = 10
_BLOCKS, _HELD_OUT_EVERY = 100, 10
# Below this, the held-out loss is too noisy to stop by, and every pair is needed.
_FEWEST_TO_HOLD_OUT = 2000


@dataclass(frozen=True)
class FittedNetwork:
    weights: dict[str, Floats]
    epochs: int
    """The pass whose weights were kept."""
    held_out_loss: float | None


class Examples:
    def __init__(self, vectors: Vectors, passages: Iterable[Passage], device: torch.device) -> None:
        pairs: list[NDArray[np.int64]] = []

        def words_of(passage: Passage) -> list[str]:
            rows = [(*pronoun, *candidate, same) for pronoun, candidate, same in passage.pairs]
            pairs.append(np.array(rows, np.int64).reshape(-1, 5))
            return passage.words

        self.contexts = Contexts(vectors, map(words_of, passages))
        table = np.concatenate([np.empty((0, 5), np.int64), *pairs])
        starts = np.repeat(np.array(self.contexts.starts, np.int64), [len(rows) for rows in pairs])
        self.spans = table[:, :4] + starts[:, None]
        self.labels = table[:, 4].astype(np.float32)
        self.width = 4 * vectors.matrix.shape[1]
        self.device = device

    def __len__(self) -> int:
        return len(self.labels)

    def check(self, origin: str) -> None:
        positive = int(self.labels.sum())
        if not 0 < positive < len(self):
            raise KeeError(
                f"{origin} gives {positive} right and {len(self) - positive} wrong pairs of a pronoun and a "
                "candidate, and fitting needs both. Use more text, or --dataset litbank."
            )
        if not self.contexts.known_share:
            raise KeeError(f"{origin} has no word in common with the model. Fit on text like its corpus.")

    def loss(self, network: nn.Module, batch: NDArray[np.int64]) -> torch.Tensor:
        features = self.contexts.features(self.spans[batch].reshape(-1, 2)).reshape(-1, self.width)
        logits = network(torch.from_numpy(features).to(self.device))[:, 0]
        return binary_cross_entropy_with_logits(logits, torch.from_numpy(self.labels[batch]).to(self.device))


def make_network(width: int, hidden: int, dropout: float = 0) -> nn.Module:
    return nn.Sequential(
        OrderedDict(
            hidden=nn.Linear(width, hidden),
            relu=nn.ReLU(),
            dropout=nn.Dropout(dropout),
            output=nn.Linear(hidden, 1),
        )
    )


def fit_network(examples: Examples, settings: FitSettings, progress: Progress) -> FittedNetwork:
    """Stops once the loss on a tenth of the pairs, held out, no longer falls."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(settings.seed)
        return _fit(examples, settings, progress)


def _fit(examples: Examples, settings: FitSettings, progress: Progress) -> FittedNetwork:
    random = np.random.default_rng(settings.seed)
    network = make_network(examples.width, settings.hidden, settings.dropout).to(examples.device)
    optimiser = torch.optim.AdamW(
        network.parameters(), settings.learning_rate, weight_decay=settings.weight_decay, fused=True
    )
    training, held_out = _split(len(examples))
    steps = max(math.ceil(len(training) / _BATCH), min(_FEWEST_STEPS, len(training)))
    best = FittedNetwork({}, 0, math.inf)
    with cpu_threads(settings.threads), progress.task("Fitting nkam", settings.epochs * steps) as advance:
        for epoch in range(1, settings.epochs + 1):
            network.train()
            total = torch.zeros((), device=examples.device)
            for batch in np.array_split(random.permutation(training), steps):
                optimiser.zero_grad()
                batch_loss = examples.loss(network, batch)
                batch_loss.backward()  # type: ignore[no-untyped-call]
                total += batch_loss.detach()
                optimiser.step()
                advance(1)
            if not total / steps < _DIVERGED_LOSS:
                raise KeeError(f"Fitting diverged in pass {epoch}. Lower --learning-rate.")
            loss = _mean_loss(examples, network.eval(), held_out) if len(held_out) else None
            if loss is not None and best.held_out_loss is not None and loss >= best.held_out_loss:
                break
            weights = {name: array.cpu().numpy().copy() for name, array in network.state_dict().items()}
            best = FittedNetwork(weights, epoch, loss)
    return best


def _split(pairs: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Held out in long blocks, because neighbouring pairs share their text."""
    every = np.arange(pairs)
    held_out = (every * _BLOCKS // pairs % _HELD_OUT_EVERY == 0) & (pairs >= _FEWEST_TO_HOLD_OUT)
    return every[~held_out], every[held_out]


def _mean_loss(examples: Examples, network: nn.Module, pairs: NDArray[np.int64]) -> float:
    batches = np.array_split(pairs, math.ceil(len(pairs) / _BATCH))
    with torch.no_grad():
        return sum(examples.loss(network, batch).item() * len(batch) for batch in batches) / len(pairs)
