"""Fitting any of the readers a pass at a time, so that the caller can store and resume it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from kee.errors import KeeError
from kee.progress import Progress
from kee.solvers.reading.lexicon import Lexicon
from kee.solvers.reading.settings import PaperSettings
from kee.solvers.reading.solver import in_batches
from kee.solvers.reading.system import System, named, within

_WARM_UP = 0.04
_WEIGHT_DECAY = 0.1
# The moving mean of the weights looks back half a pass.
_MEANS_IN_PASS = 2
# Guessing between two choices costs 0.69.
_DIVERGED_LOSS = 50


@dataclass(frozen=True)
class Labelled:
    lexicon: Lexicon
    answers: Sequence[int]


@dataclass(frozen=True)
class Pass:
    epoch: int
    loss: float
    dev_accuracy: float | None
    dev_loss: float | None


@contextmanager
def seeded(*numbers: int) -> Iterator[np.random.Generator]:
    """Networks draw from the CPU's generator alone, on any device. The caller's own is left as it was."""
    random = np.random.default_rng(numbers)
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(int(random.integers(2**62)))
        yield random


class Fitting:
    def __init__(
        self,
        system: System[Any],
        train: Labelled,
        dev: Labelled | None,
        settings: PaperSettings,
        progress: Progress,
    ) -> None:
        self._system, self._train, self._dev = system, train, dev
        self._settings, self._progress = settings, progress
        self._prepared = system.prepare(train.lexicon, progress)
        system.adapt(self._prepared, train.answers)
        self._prepared_dev = system.prepare(dev.lexicon, progress) if dev else None
        self._optimiser = torch.optim.AdamW(
            system.parameters(), settings.learning_rate, weight_decay=_WEIGHT_DECAY, fused=True
        )
        self.passes: list[Pass] = []
        self.best_arrays: dict[str, NDArray[Any]] = {}

    @property
    def best(self) -> Pass:
        """The most accurate on dev. Without dev, the last."""
        return max(self.passes, key=lambda each: (each.dev_accuracy or 0, -(each.dev_loss or 0), each.epoch))

    @property
    def finished(self) -> bool:
        """Accuracy is too noisy to stop by alone, so a falling loss also counts as a gain."""
        if not self.passes:
            return False
        lowest = min(self.passes, key=lambda each: (each.dev_loss or 0, -each.epoch))
        idle = len(self.passes) - max(self.best.epoch, lowest.epoch)
        return len(self.passes) >= self._settings.epochs or idle >= self._settings.patience

    def run_pass(self) -> Pass:
        """What is judged and kept is a mean of the latest weights, without the noise of the last steps."""
        system, epoch = self._system, len(self.passes) + 1
        live = [value for value in system.state_dict().values() if value.is_floating_point()]
        mean, loss = [value.clone() for value in live], torch.zeros((), device=system.device)
        with seeded(self._settings.seed, epoch) as random:
            batches = system.shuffled(self._train.lexicon.questions, random)
            with self._progress.task(
                f"Pass {epoch} of at most {self._settings.epochs}", len(batches)
            ) as advance:
                for step, rows in enumerate(batches):
                    loss += self._step(rows, epoch - 1 + (step + 0.5) / len(batches)) / len(batches)
                    torch._foreach_lerp_(mean, live, min(1, _MEANS_IN_PASS / len(batches)))
                    advance(1)
        if not loss < _DIVERGED_LOSS:
            raise KeeError(f"Fitting diverged in pass {epoch}. Lower --learning-rate.")
        last = [value.clone() for value in live]
        torch._foreach_copy_(live, mean)
        self.passes.append(Pass(epoch, loss.item(), *self._on_dev()))
        if self.best.epoch == epoch:
            self.best_arrays = system.arrays()
        torch._foreach_copy_(live, last)
        return self.passes[-1]

    def _step(self, rows: Sequence[int], passes: float) -> torch.Tensor:
        system, done = self._system.train(), passes / self._settings.epochs
        self._optimiser.param_groups[0]["lr"] = self._settings.learning_rate * min(done / _WARM_UP, 1 - done)
        answers = torch.tensor([self._train.answers[row] for row in rows], device=system.device)
        loss = system.loss(self._prepared, rows, answers)
        self._optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        self._optimiser.step()
        return loss.detach()

    def checkpoint(self) -> dict[str, NDArray[Any]]:
        moments = {
            f"{number}.{name}": value.cpu().numpy()
            for number, state in self._optimiser.state_dict()["state"].items()
            for name, value in state.items()
        }
        return named("best", self.best_arrays) | named("last", self._system.arrays()) | named("adam", moments)

    def resume(self, arrays: Mapping[str, NDArray[Any]], passes: Sequence[Pass]) -> None:
        self.passes, self.best_arrays = list(passes), within("best", arrays)
        self._system.load(within("last", arrays))
        moments, state = within("adam", arrays), self._optimiser.state_dict()
        for key, value in moments.items():
            number, name = key.split(".")
            state["state"].setdefault(int(number), {})[name] = torch.tensor(
                value[0] if name == "step" else value
            )
        self._optimiser.load_state_dict(state)

    def _on_dev(self) -> tuple[float | None, float | None]:
        """Accuracy and loss."""
        if self._dev is None:
            return None, None
        system, right, losses = self._system.eval(), 0, []
        for rows in in_batches(self._dev.lexicon.questions):
            with torch.no_grad():
                scores = system.scores(self._prepared_dev, rows).cpu().numpy()
            answers = [self._dev.answers[row] for row in rows]
            right += int((scores.argmax(1) == answers).sum())
            losses += (-scores[range(len(rows)), answers]).tolist()
        return right / len(losses), math.fsum(losses) / len(losses)
