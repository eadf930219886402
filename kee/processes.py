"""Work spread over processes, none of which outlives its parent."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from typing import Any, TypeVar

from kee.errors import KeeError

Result = TypeVar("Result")


def spread(
    function: Callable[..., Result],
    calls: Iterable[tuple[Any, ...]],
    processes: int,
    *,
    on_death: str,
    prepare: Callable[[], None] | None = None,
) -> Iterator[Result]:
    """Results come as they finish, and only a few calls wait in memory. One process means this one."""
    from joblib import Parallel, delayed, parallel_config

    with parallel_config(
        "loky", inner_max_num_threads=1, initializer=_begin, initargs=(os.getpid(), prepare)
    ):
        # With max_nbytes, large arrays would go through /dev/shm, which containers keep small.
        parallel = Parallel(processes, return_as="generator_unordered", batch_size=1, max_nbytes=None)
    try:
        yield from parallel(delayed(function)(*arguments) for arguments in calls)
    except BrokenExecutor:
        raise KeeError(on_death) from None


def _begin(parent: int, prepare: Callable[[], None] | None) -> None:
    if prepare:
        prepare()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_follow, args=(parent,), daemon=True).start()


def _follow(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)
