from collections.abc import Iterator
from contextlib import contextmanager


class KeeError(Exception):
    """Something the user can mend. The message is one line: the value, the cause and the next step."""


class EncodingError(KeeError):
    """A file that is not text in the encoding that it was read with."""


@contextmanager
def prefixed(place: object) -> Iterator[None]:
    """Say where, such as in which file, any KeeError arose."""
    try:
        yield
    except KeeError as error:
        raise KeeError(f"{place}: {error}") from None
