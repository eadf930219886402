"""Reading users' files: plain or compressed, with faults turned into one clear line."""

import codecs
import hashlib
import lzma
import os
import zlib
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO

from kee.errors import EncodingError, KeeError

PathLike = str | os.PathLike[str]
DEFAULT_ENCODING = "utf-8"
BLOCK_BYTES = 1 << 23


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Name `path` in any fault met while reading it."""
    try:
        yield
    except FileNotFoundError:
        raise KeeError(f"{path} does not exist. Check the path.") from None
    except (IsADirectoryError, PermissionError) as error:
        raise KeeError(f"Cannot read {path}: {error.strerror}. Name a file that you may read.") from None
    except UnicodeError:
        raise EncodingError(
            f"{path} is not text in the expected encoding. "
            "Save it as UTF-8, or name its encoding, as in --encoding cp1252."
        ) from None
    except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
        raise KeeError(f"{path} is cut short or damaged ({error}). Get a whole copy of it.") from None


def read_bytes(path: Path, block_bytes: int = BLOCK_BYTES) -> Generator[bytes]:
    """The decompressed content, in blocks. Unlike `open_binary`, the consumer's own faults pass untouched."""
    with open_binary(path) as stream:
        yield from iter(partial(stream.read, block_bytes), b"")


@contextmanager
def open_binary(path: Path) -> Iterator[BinaryIO]:
    from isal import isal_zlib
    from xopen import xopen, zstd  # type: ignore[attr-defined]

    with reading(path):
        try:
            with xopen(path, "rb", threads=0) as stream:
                yield stream
        except (isal_zlib.error, zstd.ZstdError) as error:  # type: ignore[misc]
            raise EOFError(error) from None


def stream_text(path: Path, encoding: str = DEFAULT_ENCODING) -> Iterator[str]:
    """The text in blocks cut anywhere, line ends as saved. A byte order mark outranks `encoding`."""
    import webencodings

    try:
        unmarked = webencodings.Encoding(encoding, codecs.lookup(encoding))
    except LookupError:
        raise KeeError(f"Unknown encoding {encoding!r}. Try utf-8, cp1252 or latin-1.") from None
    with reading(path):
        for block in webencodings.iter_decode(read_bytes(path), unmarked, errors="strict")[0]:
            if "\0" in block:
                raise UnicodeError
            yield block


def read_text(path: Path, encoding: str = DEFAULT_ENCODING) -> str:
    """The whole text, with every line end as a line feed."""
    return "".join(stream_text(path, encoding)).replace("\r\n", "\n").replace("\r", "\n")


def file_hash(path: Path) -> str:
    with reading(path), path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
