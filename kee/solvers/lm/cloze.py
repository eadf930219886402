"""A masked language model's score for each candidate: the mean log probability of its masked tokens."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from kee.errors import KeeError
from kee.problems import PronounProblem
from kee.solvers.lm.network import MaskedNetwork
from kee.solvers.lm.slots import Filling, Slot, slot_of


class Row(NamedTuple):
    """One input of the model."""

    tokens: tuple[int, ...]
    gap: range


@dataclass(frozen=True)
class Cloze:
    """Candidates of the same length and grammar share a row, which saves most of the work."""

    rows: list[Row]
    targets: list[tuple[int, list[int]]]
    """For each candidate, its row and its tokens."""
    shortened: bool

    @property
    def length(self) -> int:
        return max(len(row.tokens) for row in self.rows)


class MaskedModel:
    def __init__(self, network: MaskedNetwork, device: torch.device) -> None:
        self.network, self.device, self._limit = network, device, network.limit

    def cloze(self, problem: PronounProblem) -> Cloze:
        slot = slot_of(problem)
        rows: dict[Row, int] = {}
        targets, shortened = [], slot.shortened
        for filling in slot.fillings:
            row, target, cut = self._row(slot, filling, problem.id)
            targets.append((rows.setdefault(row, len(rows)), target))
            shortened |= cut
        return Cloze(list(rows), targets, shortened)

    def _row(self, slot: Slot, filling: Filling, problem: str) -> tuple[Row, list[int], bool]:
        start = len(slot.before) + len(filling.article)
        end = start + len(filling.name)
        text = slot.before + "".join(filling) + slot.after
        coded = self.network.tokeniser.encode(text)
        tokens, spans = coded.ids, coded.offsets
        inside = [i for i, (first, last) in enumerate(spans) if first < end and last > start]
        if not 0 < len(inside) <= self._limit // 4:
            raise KeeError(
                f"Problem {problem}: the candidate {filling.name[:40]!r} is {len(inside)} tokens long. "
                f"Give one of 1 to {self._limit // 4}."
            )
        target = [tokens[i] for i in inside]
        for i in inside:
            tokens[i] = self.network.mask
        room = self._limit - 2
        first = max(1, min(inside[0] - 2 * room // 3, len(tokens) - 1 - room))
        kept = [0, *range(first, min(first + room, len(tokens) - 1)), len(tokens) - 1]
        gap = range(inside[0] - first + 1, inside[-1] - first + 2)
        row = Row(tuple(tokens[i] for i in kept), gap)
        return row, target, len(kept) < len(tokens)

    def scores(self, clozes: Sequence[Cloze]) -> list[Tensor]:
        """For each cloze, its candidates' scores."""
        rows = [row for cloze in clozes for row in cloze.rows]
        tokens, present = (each.to(self.device) for each in self.network.padded([row.tokens for row in rows]))
        gaps = [number for number, row in enumerate(rows) for _ in row.gap], [i for r in rows for i in r.gap]
        log_probabilities = self.network.logits(tokens, present, gaps).log_softmax(-1)
        by_row = iter(torch.split(log_probabilities, [len(row.gap) for row in rows]))
        scores = []
        for cloze in clozes:
            own = [next(by_row) for _ in cloze.rows]
            means = [own[row][range(len(target)), target].mean() for row, target in cloze.targets]
            scores.append(torch.stack(means))
        return scores

    def batches(self, clozes: Sequence[Cloze]) -> Iterator[list[int]]:
        """Indexes of clozes of like length. A CPU is fastest while a batch stays in its cache."""
        budget = 512 if self.device.type == "cpu" else 4096
        batch: list[int] = []
        rows = 0
        for index in sorted(range(len(clozes)), key=lambda index: clozes[index].length):
            rows += len(clozes[index].rows)
            if batch and rows * clozes[index].length > budget:
                yield batch
                batch, rows = [], len(clozes[index].rows)
            batch.append(index)
        if batch:
            yield batch
