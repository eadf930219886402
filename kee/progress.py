"""How the core tells of long work without printing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Advance = Callable[[int], None]


class Progress:
    """Silent. The command line overrides both methods to draw on stderr, and API users may too."""

    @contextmanager
    def task(self, description: str, total: int | None = None) -> Iterator[Advance]:
        yield lambda steps: None

    def note(self, message: str) -> None:
        pass


SILENT = Progress()
