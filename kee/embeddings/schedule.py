"""Cuts training into rounds, and gives each worker its spans of the corpus in each."""

import functools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kee.settings import TrainSettings

ROUND_TOKENS = 1 << 22
"""At most, for all threads of a process together; this is what bounds their private rows."""
MIN_TURN_TOKENS = 1 << 14
"""On average. Shorter turns would spend their time merging, so a small corpus gets fewer threads instead."""
SPAN_TOKENS = 1 << 14
MIN_SPAN_TOKENS = 1 << 10
"""Windows end where spans do, so a tiny corpus must not be cut into crumbs."""


class Round(NamedTuple):
    """A step is one span for each worker; `start` and `stop` count the epoch's steps."""

    epoch: int
    start: int
    stop: int


def _merges_needed(workers: int) -> int:
    """In a whole run. The more workers there are, the more often they must see each other's work."""
    return max(64, 16 * workers)


class Schedule:
    def __init__(self, tokens: int, settings: TrainSettings, processes: int = 1) -> None:
        self._tokens, self._processes = tokens, processes
        self._epochs, self._seed = settings.epochs, settings.seed
        self.threads = settings.threads
        """Fewer than were asked for when the corpus is too small to share."""
        while self.threads > 1 and tokens < MIN_TURN_TOKENS * self._workers * self._rounds_needed:
            self.threads -= 1
        steps = max(self._rounds_needed, math.ceil(tokens / self._workers / SPAN_TOKENS))
        self.steps = max(1, min(steps, tokens // self._workers // MIN_SPAN_TOKENS))
        """In one epoch."""
        self.span_count = self.steps * self._workers
        """In one epoch."""
        self.rounds = self._plan_rounds()
        self.longest_round = int(np.argmax([stop - start for _, start, stop in self.rounds]))
        self.most_spans = len(self.turn(self.longest_round, 0, 0))
        """In a turn, which is one worker's part of one round."""
        self.longest_turn = self.most_spans * math.ceil(tokens / self.span_count)

    @property
    def _workers(self) -> int:
        return self.threads * self._processes

    @property
    def _rounds_needed(self) -> int:
        return math.ceil(_merges_needed(self._workers) / self._epochs)

    def _plan_rounds(self) -> list[Round]:
        """Vectors move fastest at first, so rounds start short and grow with the root of the work done."""
        growth = 2 * math.sqrt(self.steps * self._epochs) / _merges_needed(self._workers)
        longest = ROUND_TOKENS * self._processes * self.steps // self._tokens
        rounds = []
        for epoch in range(self._epochs):
            start = 0
            while start < self.steps:
                length = min(round(growth * math.sqrt(epoch * self.steps + start + 1)), longest)
                rounds.append(Round(epoch, start, min(start + max(length, 1), self.steps)))
                start = rounds[-1].stop
        return rounds

    def share_done(self, rounds: int) -> float:
        epoch, _, stop = self.rounds[rounds - 1]
        return (epoch + stop / self.steps) / self._epochs if rounds else 0.0

    def ends_epoch(self, number: int) -> bool:
        return self.rounds[number].stop == self.steps

    def ends_with_exchange(self, number: int) -> bool:
        if self._processes == 1 or self.ends_epoch(number):
            return True
        return (number + 1) % max(1, len(self.rounds) // _merges_needed(self._processes)) == 0

    def turn(self, number: int, process: int, thread: int) -> range:
        """Places in the epoch's order of spans."""
        _, start, stop = self.rounds[number]
        first = start * self._workers + (process * self.threads + thread) * (stop - start)
        return range(first, first + stop - start)

    def spans(self, epoch: int, turn: range) -> NDArray[np.int64]:
        """(len(turn), 2): starts and stops. An epoch's spans cover the corpus once, in a new order."""
        chosen = _order(self._seed, epoch, self.span_count)[turn.start : turn.stop].tolist()
        return np.array([[edge * self._tokens // self.span_count for edge in (at, at + 1)] for at in chosen])


@functools.lru_cache(maxsize=2)
def _order(seed: int, epoch: int, count: int) -> NDArray[np.int64]:
    return np.random.default_rng([seed, epoch]).permutation(count)
