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


@contextmanager
def system_faults() -> Iterator[None]:
    """For what no nearer code has put into words: a name too long, a forbidden folder, a full disk."""
    try:
        yield
    except BrokenPipeError:  # the reader has seen enough, as `head` has
        raise
    except OSError as error:
        what = f"Cannot use {error.filename!s:.200}" if error.filename else "Cannot read or write"
        raise KeeError(
            f"{what}: {error.strerror or error}. Check the path, its permissions and the free space."
        ) from None


def check_text(name: str, text: str) -> str:
    """Python keeps the bytes of an argument that are not UTF-8 as lone surrogates, which no library takes."""
    try:
        text.encode()
    except UnicodeError:
        raise KeeError(f"{name} holds bytes that are not characters. Give it in UTF-8.") from None
    return text
