"""The skip-gram loss on a fixed sample of the corpus, which costs the kernel nothing."""

import numpy as np

from kee.embeddings.trainer import Trainer
from kee.vectors import Floats

_PAIRS = 4096


class LossSample:
    def __init__(self, trainer: Trainer) -> None:
        turn, settings = trainer.sample_turn(trainer.schedule.longest_round, 0, 0), trainer.settings
        words, lines, _ = turn.text
        random = np.random.default_rng(settings.seed)
        # A distance within a window that was itself drawn evenly, as in word2vec.
        chances = np.arange(settings.window, 0, -1)
        distances = 1 + random.choice(settings.window, _PAIRS, p=chances / chances.sum())
        first = trainer.window.margin + random.integers(max(turn.length, 1), size=_PAIRS)
        second = first + distances * random.choice([-1, 1], _PAIRS)
        paired = lines[first] == lines[second]
        self._inputs = words[first[paired]]
        self._targets = words[second[paired]], random.choice(trainer.odds.negative_table, len(self._inputs))
        self._negatives = settings.negatives
        self.untrained = (1 + settings.negatives) * np.log(2)

    def measure(self, weights: Floats) -> float | None:
        """The mean for a pair and its negatives; None if the sample holds no pair."""
        if not len(self._inputs):
            return None
        inputs = weights[self._inputs, 0].astype(np.float64)
        true, false = (np.einsum("ij,ij->i", inputs, weights[rows, 1]) for rows in self._targets)
        return float(np.mean(np.logaddexp(0, -true) + self._negatives * np.logaddexp(0, false)))
