"""Cuts training into rounds, and gives each worker its spans of the corpus in each."""

import functools
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kee.settings import TrainSettings

ROUND_TOKENS = 1 << 20
"""For all threads of a process together, which bounds both their private rows and how stale those get."""
MIN_TURN_TOKENS = 1 << 16
SPAN_TOKENS = 1 << 14
MIN_ROUNDS = 32
"""In an epoch of a small corpus, so that threads still see each other's work often."""
EXCHANGES = 32
"""Between processes, in an epoch."""
MIN_WORKER_TOKENS = 1 << 15
SMALLEST_TURN_TOKENS = 1 << 10


@dataclass(frozen=True)
class Schedule:
    tokens: int
    threads: int
    """Fewer than were asked for when the corpus is too small to share."""
    processes: int
    rounds: int
    """In one epoch."""
    turn_spans: int
    epochs: int
    seed: int

    @classmethod
    def plan(cls, tokens: int, settings: TrainSettings, processes: int) -> "Schedule":
        threads = max(1, min(settings.threads, tokens // (MIN_WORKER_TOKENS * processes)))
        share = math.ceil(tokens / (threads * processes))
        turn = min(
            max(ROUND_TOKENS // threads, MIN_TURN_TOKENS), max(share // MIN_ROUNDS, SMALLEST_TURN_TOKENS)
        )
        rounds, turn_spans = math.ceil(share / turn), math.ceil(turn / SPAN_TOKENS)
        return cls(tokens, threads, processes, rounds, turn_spans, settings.epochs, settings.seed)

    @property
    def total_rounds(self) -> int:
        return self.rounds * self.epochs

    @property
    def rounds_per_exchange(self) -> int:
        return max(1, self.rounds // EXCHANGES) if self.processes > 1 else 1

    @property
    def turns(self) -> int:
        """In one epoch; a turn is one thread's part of one round."""
        return self.rounds * self.threads * self.processes

    @property
    def longest_turn(self) -> int:
        return self.tokens // self.turns + self.turn_spans + 1

    def turn(self, round_number: int, process: int, thread: int) -> int:
        return (round_number % self.rounds * self.processes + process) * self.threads + thread

    def spans(self, epoch: int, turn: int) -> NDArray[np.int64]:
        """(turn_spans, 2): starts and stops. The spans of an epoch cover the corpus once, in a new order."""
        count = self.turns * self.turn_spans
        chosen = _order(self.seed, epoch, count)[turn * self.turn_spans : (turn + 1) * self.turn_spans]
        return np.array(
            [(span * self.tokens // count, (span + 1) * self.tokens // count) for span in chosen.tolist()]
        )


@functools.lru_cache(maxsize=2)
def _order(seed: int, epoch: int, count: int) -> NDArray[np.int64]:
    return np.random.default_rng([seed, epoch]).permutation(count)
