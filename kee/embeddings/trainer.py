"""Runs the kernels on threads, a round at a time. A round's result depends only on the weights before it."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from kee.constraint_pool import ConstraintPool
from kee.embeddings import sharing
from kee.embeddings.constraint_stream import ConstraintStream
from kee.embeddings.hinge import Batch, train_constraints
from kee.embeddings.lanes import CACHE_LINE, padded_width
from kee.embeddings.sampling import draw_negatives, make_odds, thin
from kee.embeddings.schedule import Schedule
from kee.embeddings.skipgram import GROUP, Ints, Text, make_window, negatives_needed, train_text
from kee.embeddings.token_cache import TokenCache
from kee.embeddings.vocabulary import Vocabulary
from kee.settings import TrainSettings
from kee.vectors import Floats


class Turn(NamedTuple):
    text: Text
    length: int
    negatives: Ints
    constraints: Batch

    @property
    def word_lists(self) -> tuple[Ints, ...]:
        return self.text.words, self.negatives, self.constraints.words.ravel()


class Trainer:
    def __init__(
        self,
        cache: TokenCache,
        vocabulary: Vocabulary,
        pool: ConstraintPool,
        settings: TrainSettings,
        process: int = 0,
        processes: int = 1,
    ) -> None:
        self.settings = settings
        self.schedule = Schedule(len(cache.tokens), settings, processes)
        self.odds = make_odds(cache, vocabulary, settings.sample, settings.negatives)
        self.window = make_window(settings.window, settings.negatives)
        self._tokens, self._process = cache.tokens, process
        size, threads = len(vocabulary.words), self.schedule.threads

        # The paper applies a word's inequalities at each of its occurrences that subsampling keeps.
        kept = vocabulary.counts * (self.odds.by_token[vocabulary.tokens, 1] / 2**31)
        emphasis = kept if settings.preset == "paper" else np.ones(size)
        self._stream = ConstraintStream(pool, emphasis.astype(np.float32), settings.seed)

        self._private = settings.repeatable and threads > 1
        turn_words = self._text_capacity + negatives_needed(self._text_capacity, self.window)
        turn_words += 4 * (self._stream.draws * self.schedule.most_spans // self.schedule.span_count + 1)
        self._slots = min(size, turn_words) if self._private else 0
        self._width = padded_width(settings.dim)
        self._flat = _aligned_zeros((size + threads * self._slots) * 2 * self._width)
        self._padded = self._flat.reshape(-1, 2, self._width)
        self.weights: Floats = self._padded[:size, :, : settings.dim]
        """(words, 2, dim): input rows and output rows."""
        start = np.random.default_rng(settings.seed).random((size, settings.dim), np.float32)
        self.weights[:, 0] = (start - 0.5) * (2 / settings.dim)

        self._marks = np.zeros((threads, -(-size // 64)), np.uint64)
        self._loans = sharing.Loans(np.zeros_like(self._marks), np.zeros(self._marks.shape, np.int64))
        self._texts = [self._blank_text() for _ in range(threads)]
        self._turns: dict[int, Turn] = {}
        self._prepared_round = -1
        self._helpers = ThreadPoolExecutor(max(1, threads - 1))

    def close(self) -> None:
        self._helpers.shutdown()

    def warm_up(self) -> None:
        """Compile or load the kernels, by the shortest round at a rate that changes nothing."""
        self._run_round(0, 0.0)

    def train_round(self, number: int) -> None:
        done = (self.schedule.share_done(number) + self.schedule.share_done(number + 1)) / 2
        self._run_round(number, self.settings.learning_rate * (1 - done))

    def _run_round(self, number: int, rate: float) -> None:
        if self._prepared_round != number:
            self._on_all_threads(lambda thread: self._prepare(number, thread))
        self._on_all_threads(lambda thread: self._train(rate, thread))
        stiff = sharing.stiff_directions(self._padded, self.odds.negative_table).ravel()
        self._on_all_threads(lambda thread: self._merge_and_prepare(stiff, number + 1, thread))
        self._prepared_round = number + 1

    def sample_turn(self, round_number: int, process: int, thread: int, text: Text | None = None) -> Turn:
        epoch = self.schedule.rounds[round_number].epoch
        turn = self.schedule.turn(round_number, process, thread)
        states = (
            np.random.SeedSequence([self.settings.seed, epoch, turn.start]).generate_state(2, np.uint64) >> 1
        )
        text, margin = text or self._blank_text(), self.window.margin
        length = thin(self._tokens, self.schedule.spans(epoch, turn), self.odds, int(states[0]), text, margin)
        return Turn(
            Text._make(column[: length + 2 * margin] for column in text),
            length,
            draw_negatives(self.odds.negative_table, int(states[1]), negatives_needed(length, self.window)),
            self._stream.batch(turn.start, self.schedule.span_count, len(turn)),
        )

    @property
    def _text_capacity(self) -> int:
        return self.schedule.longest_turn + GROUP + 2 * self.window.margin

    def _blank_text(self) -> Text:
        size = self._text_capacity
        return Text(np.zeros(size, np.int32), np.zeros(size, np.float32), np.zeros(size, np.float32))

    def _on_all_threads(self, work: Callable[[int], None]) -> None:
        others = [self._helpers.submit(work, thread) for thread in range(1, self.schedule.threads)]
        work(0)
        for other in others:
            other.result()

    def _prepare(self, round_number: int, thread: int) -> None:
        turn = self._turns[thread] = self.sample_turn(
            round_number, self._process, thread, self._texts[thread]
        )
        if self._private:
            self._marks[thread] = 0
            for words in turn.word_lists:
                sharing.mark(self._marks[thread], words)

    def _train(self, rate: float, thread: int) -> None:
        turn = self._turns[thread]
        if self._private:
            first_slot = len(self.weights) + thread * self._slots
            sharing.borrow(self._flat, 2 * self._width, self._marks, self._loans, thread, first_slot)
            for words in turn.word_lists:
                sharing.redirect(words, self._loans, thread)
        train_text(self._flat, self._width, turn.text, turn.length, turn.negatives, self.window, rate)
        train_constraints(self._flat, self._width, turn.constraints, rate)

    def _merge_and_prepare(self, stiff: Floats, next_round: int, thread: int) -> None:
        if self._private:
            sharing.merge(self._flat, self._width, self._loans, stiff, thread)
        if next_round < len(self.schedule.rounds):
            self._prepare(next_round, thread)


def _aligned_zeros(size: int) -> Floats:
    """Starts on a cache line, so that no vector straddles two. Pages never written take no memory."""
    spacious = np.zeros(size + CACHE_LINE, np.float32)
    start = -spacious.ctypes.data % (4 * CACHE_LINE) // 4
    return spacious[start : start + size]
