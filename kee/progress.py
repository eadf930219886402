"""How the core tells of long work without printing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Advance = Callable[[int], None]


class Progress:
    """Silent. The command line overrides `task` and `note` to draw on stderr, and API users may too."""

    @contextmanager
    def task(self, description: str, total: int | None = None) -> Iterator[Advance]:
        yield lambda steps: None

    def note(self, message: str) -> None:
        pass

    def caveat(self, message: str) -> None:
        """A note that qualifies a solver's score, and so is kept with it."""
        self.note(message)


SILENT = Progress()
