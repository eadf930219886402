"""Cuts training into rounds, and gives each worker its spans of the corpus in each."""

import functools
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kee.settings import TrainSettings

ROUND_TOKENS = 1 << 22
"""At most, for all threads of a process together; this is what bounds their private rows."""
MIN_TURN_TOKENS = 1 << 14
"""Shorter turns would spend their time merging, so a small corpus gets fewer threads instead."""
SPAN_TOKENS = 1 << 14
MIN_SPAN_TOKENS = 1 << 10
EXCHANGE_TOKENS = 1 << 26
"""At most, for each process between two exchanges."""


def _merges_needed(workers: int) -> int:
    """In a whole run. The more workers there are, the more often they must see each other's work."""
    return max(64, 16 * workers)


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
        def rounds_for(threads: int) -> int:
            return math.ceil(_merges_needed(threads * processes) / settings.epochs)

        threads = settings.threads
        while threads > 1 and tokens < MIN_TURN_TOKENS * threads * processes * rounds_for(threads):
            threads -= 1
        rounds = max(rounds_for(threads), math.ceil(tokens / processes / ROUND_TOKENS))
        # Windows end where spans do, so a tiny corpus must not be cut into crumbs.
        rounds = max(1, min(rounds, tokens // (processes * MIN_SPAN_TOKENS)))
        turn_spans = math.ceil(tokens / (rounds * threads * processes * SPAN_TOKENS))
        return cls(tokens, threads, processes, rounds, turn_spans, settings.epochs, settings.seed)

    @property
    def total_rounds(self) -> int:
        return self.rounds * self.epochs

    @property
    def rounds_per_exchange(self) -> int:
        if self.processes == 1:
            return 1
        longest = EXCHANGE_TOKENS // (self.longest_turn * self.threads)
        return max(1, min(longest, self.total_rounds // _merges_needed(self.processes)))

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
