"""Training on several machines: each process takes a shard of every round, and they exchange changed rows."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from kee.embeddings.sharing import damping, stiff_directions
from kee.embeddings.skipgram import Ints
from kee.errors import KeeError
from kee.vectors import Floats

_WORDS_AT_ONCE = 1 << 13


class Cluster:
    """This process alone."""

    process, processes, exchanged_bytes = 0, 1, 0

    def gather(self, value: int) -> list[int]:
        return [value]

    def share(self, array: NDArray[Any]) -> None:
        """Overwrite `array` with the first process's."""

    def start(self, weights: Floats) -> None:
        """Give every process the first one's weights."""

    def exchange(self, weights: Floats, negative_table: Ints) -> None:
        """Merge what each process has learned since the last exchange."""


class TorchCluster(Cluster):
    def __init__(self) -> None:
        import torch.distributed as distributed

        with _connected():
            distributed.init_process_group("gloo")
        self.process, self.processes = distributed.get_rank(), distributed.get_world_size()

    def gather(self, value: int) -> list[int]:
        values = np.zeros(self.processes, np.int64)
        values[self.process] = value
        return cast(list[int], self._sum(values).tolist())

    def share(self, array: NDArray[Any]) -> None:
        import torch

        with _connected():
            torch.distributed.broadcast(torch.from_numpy(array), 0)

    def start(self, weights: Floats) -> None:
        self._agreed = weights.copy()
        self.share(self._agreed)
        weights[:] = self._agreed

    def exchange(self, weights: Floats, negative_table: Ints) -> None:
        for side, stiff in enumerate(stiff_directions(self._agreed, negative_table)):
            rows, agreed = weights[:, side], self._agreed[:, side]
            changed = np.flatnonzero(self._sum((rows != agreed).any(axis=1).astype(np.int32)))
            for start in range(0, len(changed), _WORDS_AT_ONCE):
                words = changed[start : start + _WORDS_AT_ONCE]
                before = agreed[words]
                change = rows[words] - before
                sizes = np.vecdot(change, change), np.vecdot(change, stiff) ** 2
                summed = self._sum(np.column_stack([change, *sizes]))
                change, squares, along_squares = summed[:, :-2], summed[:, -2], summed[:, -1]
                scale, shift = damping(
                    squares, along_squares, np.vecdot(change, change), np.vecdot(change, stiff)
                )
                rows[words] = agreed[words] = before + scale[:, None] * change + shift[:, None] * stiff

    def _sum(self, array: NDArray[Any]) -> NDArray[Any]:
        import torch

        with _connected():
            torch.distributed.all_reduce(torch.from_numpy(array))
        self.exchanged_bytes += array.nbytes
        return array


@contextmanager
def _connected() -> Iterator[None]:
    try:
        yield
    except (RuntimeError, ValueError) as error:
        cause = str(error).partition("\n")[0][:160]
        raise KeeError(
            f"Lost touch with the other processes ({cause}). Start all again with --resume."
        ) from None


@contextmanager
def join_cluster() -> Iterator[Cluster]:
    """The processes that torchrun started together with this one, if any."""
    if int(os.environ.get("WORLD_SIZE", "1")) < 2:
        yield Cluster()
        return
    import torch.distributed as distributed

    cluster = TorchCluster()
    try:
        yield cluster
    finally:
        distributed.destroy_process_group()
