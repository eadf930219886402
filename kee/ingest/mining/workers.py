"""Parsing on every core."""

import os
import signal
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor

from kee.errors import KeeError
from kee.ingest.mining.extraction import Extraction, mine_sentences

Mined = tuple[int, list[Extraction], Counter[str]]


def mine_batches(batches: Iterable[tuple[int, list[str]]], processes: int) -> Iterator[Mined]:
    """Results come as they finish, and only a few batches are in memory at once."""
    from joblib import Parallel, delayed, parallel_config

    with parallel_config("loky", inner_max_num_threads=1, initializer=_prepare, initargs=(os.getpid(),)):
        parallel = Parallel(processes, return_as="generator_unordered", batch_size=1)
    try:
        yield from parallel(delayed(_mine_batch)(*batch) for batch in batches)
    except BrokenExecutor:
        raise KeeError(
            "A parsing process died, perhaps for want of memory. Run again with fewer --threads."
        ) from None


def _mine_batch(batch: int, sentences: list[str]) -> Mined:
    return batch, *mine_sentences(sentences)


def _prepare(parent: int) -> None:
    # spaCy imports torch where it can, which costs seconds and memory for nothing.
    sys.modules["torch"] = None  # type: ignore[assignment]
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_follow, args=(parent,), daemon=True).start()


def _follow(parent: int) -> None:
    """A killed parent must leave no worker behind."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)
