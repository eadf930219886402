"""Reading users' files: plain or compressed, with faults turned into one clear line."""

import codecs
import errno
import hashlib
import io
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO, Any

from kee import limits
from kee.errors import EncodingError, KeeError
from kee.file_kinds import is_hidden, refuse_other_kinds

PathLike = str | os.PathLike[str]
DEFAULT_ENCODING = "utf-8"
BLOCK_BYTES = 1 << 23
_START_BYTES = 1 << 16


@contextmanager
def reading(path: PathLike) -> Iterator[None]:
    """Name `path` in any fault met while reading it."""
    try:
        yield
    except FileNotFoundError:
        raise KeeError(f"{path} does not exist. Check the path.") from None
    except UnicodeError as error:
        raise _encoding_error(path, error) from None
    except (EOFError, OSError, lzma.LZMAError, zlib.error, zipfile.BadZipFile) as error:
        if isinstance(error, OSError) and error.errno:
            raise KeeError(f"Cannot read {path}: {error.strerror}. Name a file that you may read.") from None
        raise KeeError(f"{path} is cut short or damaged ({error}). Get a whole copy of it.") from None


def _encoding_error(path: PathLike, error: UnicodeError) -> EncodingError:
    place, likely = "", "utf-16-le"
    if isinstance(error, UnicodeDecodeError):
        near = error.object[max(error.start - 20, 0) : error.end + 10]
        place, likely = ("", likely) if b"\0" in near else (f" near {repr(near)[1:]}", "cp1252")
    return EncodingError(
        f"{path} is not text in the expected encoding{place}. "
        f"Save it as UTF-8, or name its encoding, as in --encoding {likely} (in a recipe, the key encoding)."
    )


def regular_file(path: Path) -> Path:
    """For whatever is read more than once, as a pipe cannot be."""
    with reading(path):
        if path.is_file():
            return path
        path.stat()
        if path.is_dir():
            raise KeeError(f"{path} is a folder. Name a file.")
    raise KeeError(f"{path} is a pipe or a device, and kee must read it more than once. Save it as a file.")


def files_below(folder: Path) -> list[Path]:
    """In order, without hidden files. Linked folders are followed, each once."""
    files, visited, waiting = list[Path](), set[Path](), [(folder, 0)]
    while waiting:
        place, depth = waiting.pop()
        if depth > limits.MAX_FOLDER_DEPTH:
            raise KeeError(f"{folder} nests over {limits.MAX_FOLDER_DEPTH} folders deep. Name one within it.")
        with reading(place):
            if (real := place.resolve()) not in visited:
                visited.add(real)
                entries = sorted(entry for entry in place.iterdir() if not is_hidden(entry.name))
                files += filter(Path.is_file, entries)
                waiting += [(entry, depth + 1) for entry in reversed(entries) if entry.is_dir()]
    return sorted(files)


def read_bytes(path: Path, block_bytes: int | None = None) -> Generator[bytes]:
    """The content in blocks, unpacked if it is compressed, whatever its name says."""
    with reading(path), _CountedFile(path) as packed, _unpacked(io.BufferedReader(packed)) as stream:
        size = 0
        while block := stream.read(block_bytes or BLOCK_BYTES):
            check_expansion(path, packed.taken, size := size + len(block))
            yield block


def check_expansion(path: Path, packed: int, unpacked: int) -> None:
    if unpacked > max(limits.FREE_EXPANSION_BYTES, limits.MAX_EXPANSION * packed):
        raise KeeError(
            f"{path} unpacks to over {limits.MAX_EXPANSION} times its size, which real data does not. "
            "If you trust it, unpack it yourself."
        )


class _CountedFile(io.FileIO):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.taken, self.name = 0, ""  # with no name to go by, xopen goes by the content

    def readinto(self, buffer: Any, /) -> int:
        self.taken += (size := super().readinto(buffer) or 0)
        return size


@contextmanager
def _unpacked(packed: io.BufferedReader) -> Iterator[IO[bytes]]:
    from isal import isal_zlib
    from xopen import xopen, zstd  # type: ignore[attr-defined]

    try:
        with _only_member(packed) or xopen(packed, "rb", threads=0) as stream:
            yield stream
    except (isal_zlib.error, zstd.ZstdError) as error:  # type: ignore[misc]
        raise EOFError(error) from None


def _only_member(packed: io.BufferedReader) -> IO[bytes] | None:
    """A zip archive of one file is that file, compressed."""
    if packed.seekable() and packed.peek(4).startswith(b"PK\x03\x04"):
        with zip_faults():
            archive = zipfile.ZipFile(packed)
            names = [name for name in archive.namelist() if name[-1:] != "/" and not is_hidden(name)]
            if len(names) == 1:
                return archive.open(names[0])
        packed.seek(0)
    return None


@contextmanager
def zip_faults() -> Iterator[None]:
    """zipfile has no one error for a password, an unknown method of packing, or a garbled directory."""
    try:
        yield
    except (RuntimeError, ValueError, OverflowError) as error:
        cause = "it needs a password" if "password" in str(error) else error
        raise OSError(errno.EINVAL, str(cause)) from None


def first_bytes(path: Path) -> bytes:
    with closing(read_bytes(regular_file(path), _START_BYTES)) as blocks:
        return next(blocks, b"")


def file_start(path: Path) -> str:
    """Enough to tell a format by. Only its ASCII can be relied on, since the encoding is not yet known."""
    start = first_bytes(path).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    return "".join(with_line_feeds(decode([start], path, "latin-1")))


def decode(blocks: Iterable[bytes], name: PathLike, encoding: str = DEFAULT_ENCODING) -> Iterator[str]:
    """The one place where users' bytes become text. A byte order mark outranks `encoding`."""
    import webencodings

    try:
        "a".encode(encoding)  # unlike codecs.lookup, this refuses such codecs as hex and zlib
    except (LookupError, ValueError):
        raise KeeError(f"Unknown encoding {encoding!r} for {name}. Try utf-8, cp1252 or latin-1.") from None
    unmarked = webencodings.Encoding(encoding, codecs.lookup(encoding))
    with reading(name):
        for block in webencodings.iter_decode(blocks, unmarked, errors="strict")[0]:
            if "\0" in block:
                raise UnicodeError
            yield block


def stream_text(path: Path, encoding: str = DEFAULT_ENCODING) -> Iterator[str]:
    """The text in blocks cut anywhere, line ends as saved."""

    def blocks() -> Iterator[bytes]:
        for number, block in enumerate(read_bytes(path)):
            if number == 0:
                refuse_other_kinds(path, block)
            yield block

    return decode(blocks(), path, encoding)


def with_line_feeds(blocks: Iterable[str]) -> Iterator[str]:
    """Every line end as a line feed, though a block may end between CR and LF."""
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)
    yield from map(line_ends.decode, blocks)
    yield line_ends.decode("", final=True)


def read_text(path: Path, encoding: str = DEFAULT_ENCODING) -> str:
    """The whole text, with every line end as a line feed."""
    return "".join(with_line_feeds(stream_text(path, encoding)))


def whole_lines(path: Path, encoding: str, longest: int) -> Iterator[str]:
    """The text in blocks that end at a line feed. A line of over `longest` characters is refused."""
    rest, line = "", 1
    for block in with_line_feeds(stream_text(path, encoding)):
        text, cut = rest + block, 0
        while end := text.rfind("\n", cut, cut + longest + 1) + 1:
            cut = end
        line += text.count("\n", 0, cut)
        if len(rest := text[cut:]) > longest:
            raise KeeError(
                f"{path}, line {line}: over {longest:,} characters is too long for a row. "
                "Check that this is the right file."
            )
        if cut:
            yield text[:cut]
    if rest:
        yield rest + "\n"


def open_output(path: Path) -> IO[bytes]:
    """Compressed where the name ends in .gz, .bz2, .xz or .zst, in either case."""
    from xopen import xopen

    ending = re.fullmatch(r"\.(gz|bz2|xz|zst)", path.suffix.lower())
    return xopen(path, "wb", threads=0, format=ending[1] if ending else None)


def file_hash(path: Path) -> str:
    with reading(path), path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
