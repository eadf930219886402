"""Writing so that a crash or a full disk leaves the earlier file whole."""

import glob
import hashlib
import json
import os
import re
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kee.errors import KeeError
from kee.files import file_hash

if TYPE_CHECKING:
    from numpy.typing import NDArray

FORMAT_VERSION = 1


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Name `path` in any fault met while writing it."""
    try:
        yield
    except OSError as error:
        raise KeeError(
            f"Cannot write {path}: {error.strerror or error}. Free some space or choose another place."
        ) from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft path, with the same ending, that takes the place of `path` once the block succeeds."""
    draft = path.with_name(f".draft-{secrets.token_hex(4)}-{path.name}")
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            with draft.open("rb+") as stream:
                os.fsync(stream.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Wait until no other process is changing `path`, and clear the drafts of any that was killed."""
    from filelock import FileLock

    lock = FileLock(path.with_name(f".{path.name}.lock"))
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    try:
        for draft in path.parent.glob(f".draft-????????-{glob.escape(path.name)}"):
            draft.unlink()
        yield
    finally:
        lock.release()


def checked_name(name: str, kind: str) -> str:
    """A user's name for a stored thing, safe as a file name."""
    if not re.fullmatch(r"\w[\w .+-]{0,99}", name):
        raise KeeError(f"{name!r} cannot name a {kind}. Use up to 100 letters, digits, spaces and . + - _")
    return name


def write_record(path: Path, record: Mapping[str, Any]) -> None:
    with replacing(path) as draft:
        draft.write_text(json.dumps({"format": FORMAT_VERSION, **record}, indent=1), encoding="utf-8")


def read_record(path: Path, remedy: str) -> dict[str, Any]:
    """`remedy` is the sentence that tells the user how to make the record again."""
    try:
        record: dict[str, Any] = json.loads(path.read_bytes())
        newer = record.pop("format") > FORMAT_VERSION
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        raise KeeError(f"{path} is missing or damaged. {remedy}") from None
    if newer:
        raise KeeError(f"{path} was written by a newer kee. Upgrade kee to open it.")
    return record


def save_arrays(path: Path, arrays: Mapping[str, "NDArray[Any]"], record: Mapping[str, Any]) -> str:
    """Store JSON at `path` and safetensors beside it, and return the hash of the latter.

    The array file is named by its hash and the JSON is renamed last, so the two switch together.
    """

    import numpy as np
    from safetensors.numpy import save

    content = save({name: np.ascontiguousarray(array) for name, array in arrays.items()})
    digest = hashlib.sha256(content).hexdigest()
    current = _array_file(path, digest)
    with locked(path):
        with replacing(current) as draft:
            draft.write_bytes(content)
        write_record(path, {**record, "arrays": digest})
        for stale in _array_files(path) - {current}:
            stale.unlink()
    return digest


def remove_arrays(path: Path) -> None:
    """Undo `save_arrays`, if there is anything to undo."""
    with locked(path):
        for file in (path, *_array_files(path)):
            file.unlink(missing_ok=True)


def _array_files(path: Path) -> set[Path]:
    pattern = f"{glob.escape(path.stem)}-{'[0-9a-f]' * 16}.safetensors"
    return {*path.parent.glob(pattern), *path.parent.glob(f".draft-????????-{pattern}")}


def load_arrays(path: Path, remedy: str) -> tuple[dict[str, "NDArray[Any]"], dict[str, Any]]:
    """What `save_arrays` stored. The record holds the arrays' hash under "arrays"."""
    from safetensors.numpy import load_file

    record = read_record(path, remedy)
    array_file = _array_file(path, str(record.get("arrays")))
    if not array_file.is_file() or file_hash(array_file) != record["arrays"]:
        raise KeeError(f"{array_file} is missing or damaged. {remedy}")
    return load_file(array_file), record


def _array_file(path: Path, digest: str) -> Path:
    return path.with_name(f"{path.stem}-{digest[:16]}.safetensors")
