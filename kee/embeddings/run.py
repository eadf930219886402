"""A whole training run: rounds in order, with exchanges, measurements and checkpoints between them."""

import hashlib
import itertools
import json
import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import numpy as np

from kee.constraint_pool import ConstraintPool
from kee.embeddings.checkpoint import Checkpoint, RunState
from kee.embeddings.cluster import Cluster
from kee.embeddings.loss import LossSample
from kee.embeddings.trainer import Trainer
from kee.errors import KeeError
from kee.progress import Progress

FIRST_CHECKPOINT_SECONDS = 2.0
TRAINING_PER_SAVING = 30
"""Checkpoints are spaced so that saving them takes a thirtieth of the time."""
MAX_EPOCH_NOTES = 5
DIVERGED_LOSS = 5
"""Times the loss of untrained vectors."""


class Run:
    """Only the cluster's first process touches the checkpoint."""

    def __init__(
        self,
        trainer: Trainer,
        held_out: ConstraintPool,
        checkpoint: Checkpoint,
        cluster: Cluster,
        progress: Progress,
    ) -> None:
        self._trainer, self._held_out, self._checkpoint = trainer, held_out, checkpoint
        self._cluster, self._progress = cluster, progress
        self._leads = cluster.process == 0
        self._state = RunState()
        self._loss = LossSample(trainer)

    def train(self, resume: bool) -> RunState:
        with self._progress.task("Preparing the kernels (the first run compiles them)"):
            self._trainer.warm_up()
        self._begin(resume)
        state, schedule = self._state, self._trainer.schedule
        next_save = state.seconds + FIRST_CHECKPOINT_SECONDS
        shown, whole = 0, schedule.steps * self._trainer.settings.epochs
        with self._progress.task("Training", whole) as advance, _deferred_interrupt() as stop:
            while state.rounds_done < len(schedule.rounds):
                self._train_until_exchange()
                done = round(whole * schedule.share_done(state.rounds_done))
                advance(done - shown)
                shown = done
                if any(self._cluster.gather(stop.is_set())):
                    self._save()
                    self._progress.note("Saved a checkpoint: the same command with --resume goes on from it.")
                    raise KeyboardInterrupt
                if state.seconds >= next_save and state.rounds_done < len(schedule.rounds):
                    next_save = state.seconds + max(
                        FIRST_CHECKPOINT_SECONDS, TRAINING_PER_SAVING * self._save()
                    )
        return state

    def _begin(self, resume: bool) -> None:
        digest = hashlib.sha256(json.dumps(self._checkpoint.identity).encode()).digest()
        if len(set(self._cluster.gather(int.from_bytes(digest[:7])))) > 1:
            raise KeeError(
                "The processes differ in corpus, knowledge or settings. Give all the same, --threads too."
            )
        if self._leads:
            self._restore(resume)
        self._state.rounds_done = self._cluster.gather(self._state.rounds_done)[0]
        self._cluster.start(self._trainer.weights)

    def _restore(self, resume: bool) -> None:
        if resume and not self._checkpoint.exists():
            self._progress.note("There is no checkpoint, so training starts from the beginning.")
        elif resume:
            self._state = self._checkpoint.restore(self._trainer.weights)
        elif self._trainer.settings.repeatable:
            # The result is the same either way, so a forgotten --resume need not throw work away.
            with suppress(KeeError):
                self._state = self._checkpoint.restore(self._trainer.weights)
        if self._state.rounds_done:
            done = self._trainer.schedule.share_done(self._state.rounds_done)
            self._progress.note(f"Resuming at {done:.0%}.")
        else:
            self._save()

    def _train_until_exchange(self) -> None:
        state, schedule, started = self._state, self._trainer.schedule, time.perf_counter()
        for number in itertools.count(state.rounds_done):
            self._trainer.train_round(number)
            if schedule.ends_with_exchange(number):
                break
        with np.errstate(all="ignore"):
            self._cluster.exchange(self._trainer.weights, self._trainer.odds.negative_table)
            state.rounds_done = number + 1
            if schedule.ends_epoch(number):
                self._end_epoch(schedule.rounds[number].epoch + 1)
        state.seconds += time.perf_counter() - started

    def _end_epoch(self, epoch: int) -> None:
        weights, settings = self._trainer.weights, self._trainer.settings
        loss = self._loss.measure(weights)
        broken = epoch == settings.epochs and not np.isfinite(
            np.einsum("ij,ij", weights[:, 0], weights[:, 0])
        )
        if broken or not (loss or 0) < DIVERGED_LOSS * self._loss.untrained:
            if self._leads:
                self._checkpoint.remove()
            raise KeeError(
                f"Training diverged in epoch {epoch}, so nothing was saved. "
                f"Lower --learning-rate from {settings.learning_rate:g}."
            )
        satisfaction = self._held_out.satisfaction(weights[:, 0])
        self._state.epochs.append({"epoch": epoch, "loss": loss, "held_out_satisfaction": satisfaction})
        if self._leads and (settings.epochs - epoch) % math.ceil(settings.epochs / MAX_EPOCH_NOTES) == 0:
            figures = [f"Epoch {epoch}/{settings.epochs}"]
            figures += [] if loss is None else [f"loss {loss:.3f}"]
            figures += [] if satisfaction is None else [f"held-out constraints met {satisfaction:.1%}"]
            self._progress.note(", ".join(figures))

    def _save(self) -> float:
        """Returns the seconds that it took."""
        started = time.perf_counter()
        if self._leads:
            self._checkpoint.save(self._state, self._trainer.weights)
        return time.perf_counter() - started


@contextmanager
def _deferred_interrupt() -> Iterator[threading.Event]:
    """Ctrl-C sets the event, so that the round ends and the weights are whole when they are saved."""
    pressed = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield pressed
        return
    previous = signal.signal(signal.SIGINT, lambda number, frame: pressed.set())
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, previous)
