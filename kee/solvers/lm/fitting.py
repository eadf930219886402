"""Training an adapter, one step at a time so that the caller can store and resume it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from kee.errors import KeeError
from kee.problems import Dataset, PronounProblem
from kee.solvers.lm.adapter import Arrays, attach
from kee.solvers.lm.cloze import Cloze, MaskedModel
from kee.solvers.settings import AdapterSettings

_WARM_UP = 0.05
# Choosing alone would let all candidates' probabilities drift, and those of different lengths drift apart.
_LIKELIHOOD_SHARE = 0.05
_BATCHES_SORTED_TOGETHER = 20
_MOMENTS = ("exp_avg", "exp_avg_sq")


class AdapterFit:
    def __init__(
        self,
        masked: MaskedModel,
        adapter: Arrays,
        datasets: Sequence[Dataset[PronounProblem]],
        settings: AdapterSettings,
    ) -> None:
        self._masked, self._settings = masked, settings
        self._weights = attach(masked.network.linears, adapter, masked.device)
        self._optimiser = torch.optim.Adam(self._weights.values(), betas=(0.9, 0.98), fused=True)
        groups = [group for dataset in datasets for group in self._groups(dataset)]
        self.problems = sum(map(len, groups))
        if not groups:
            raise KeeError("No problem has a right candidate. Fit on problems that do.")
        random = np.random.default_rng(settings.seed)
        self._batches = [batch for _ in range(settings.epochs) for batch in self._epoch(groups, random)]
        self.steps = len(self._batches)
        self.right: list[float] = []
        """For each step so far, the share of its problems that were answered rightly before it learnt."""

    def _groups(self, dataset: Dataset[PronounProblem]) -> list[list[tuple[Cloze, int]]]:
        """Twins are learnt from together, so that whatever they share cancels out of the gradient."""
        paired = {index for twins in dataset.twins for index in twins}
        groups = [*dataset.twins, *((i,) for i in range(len(dataset.problems)) if i not in paired)]
        answered = [[(dataset.problems[i], dataset.answers[i]) for i in group] for group in groups]
        clozes = [[(self._masked.cloze(p), a) for p, a in group if a is not None] for group in answered]
        return list(filter(None, clozes))

    def _epoch(
        self, groups: list[list[tuple[Cloze, int]]], random: np.random.Generator
    ) -> list[list[tuple[Cloze, int]]]:
        size = max(1, round(self._settings.batch * len(groups) / self.problems))
        shuffled, batches = [groups[i] for i in random.permutation(len(groups))], []
        for start in range(0, len(groups), pool := size * _BATCHES_SORTED_TOGETHER):
            alike = sorted(shuffled[start : start + pool], key=lambda group: group[0][0].length)
            batches += [
                [x for group in alike[i : i + size] for x in group] for i in range(0, len(alike), size)
            ]
        return [batches[i] for i in random.permutation(len(batches))]

    def step(self) -> None:
        done = len(self.right)
        batch = self._batches[done]
        rate = min((done + 1) / (_WARM_UP * self.steps + 1), (self.steps - done) / self.steps)
        self._optimiser.param_groups[0]["lr"] = self._settings.learning_rate * rate
        self._optimiser.zero_grad()
        right = 0
        for part in self._masked.batches([cloze for cloze, _ in batch]):
            scored = self._masked.scores([batch[i][0] for i in part])
            losses = []
            for scores, answer in zip(scored, (batch[i][1] for i in part), strict=True):
                losses.append(-scores.log_softmax(0)[answer] - _LIKELIHOOD_SHARE * scores[answer])
                right += int(scores.argmax()) == answer
            (torch.stack(losses).sum() / len(batch)).backward()  # type: ignore[no-untyped-call]
        if not torch.nn.utils.clip_grad_norm_(self._weights.values(), 1.0).isfinite():
            raise KeeError(f"Fitting diverged in step {done + 1}. Lower --learning-rate.")
        self._optimiser.step()
        self.right.append(right / len(batch))

    def adapter(self) -> Arrays:
        return {name: weight.detach().cpu().half().numpy() for name, weight in self._weights.items()}

    def state(self) -> Arrays:
        arrays: dict[str, NDArray[Any]] = {"right": np.array(self.right)}
        for name, weight in self._weights.items():
            arrays[name] = weight.detach().cpu().numpy()
            arrays |= {f"{name}.{key}": self._optimiser.state[weight][key].cpu().numpy() for key in _MOMENTS}
        return arrays

    def restore(self, state: Mapping[str, NDArray[Any]]) -> None:
        self.right = state["right"].tolist()
        for name, weight in self._weights.items():
            weight.data.copy_(torch.tensor(state[name]))
            moments = {key: torch.tensor(state[f"{name}.{key}"]).to(weight.device) for key in _MOMENTS}
            steps = torch.tensor(float(len(self.right)), device=weight.device)
            self._optimiser.state[weight] = {"step": steps, **moments}
