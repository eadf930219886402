"""Progress bars and notes, on stderr."""

import functools
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from kee.progress import Advance, Progress

if TYPE_CHECKING:
    import rich.progress


class TerminalProgress(Progress):
    def __init__(self) -> None:
        self._noted: set[str] = set()

    @functools.cached_property
    def _bars(self) -> "rich.progress.Progress":
        from rich import progress
        from rich.console import Console

        console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
        return progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
            progress.TimeRemainingColumn(),
            console=console,
            transient=True,
            refresh_per_second=4,
            disable=not console.is_terminal,
        )

    @contextmanager
    def task(self, description: str, total: int | None = None) -> Iterator[Advance]:
        task = self._bars.add_task(description, total=total)
        self._bars.start()
        try:
            yield functools.partial(self._bars.advance, task)
        finally:
            self._bars.remove_task(task)
            if not self._bars.tasks:
                self._bars.stop()

    def note(self, message: str) -> None:
        """Each is said once, though several stages of a pipeline may bring it."""
        if message not in self._noted:
            self._noted.add(message)
            self._bars.console.print(message)
