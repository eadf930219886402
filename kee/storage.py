"""Writing so that a crash or a full disk leaves the earlier file whole, and noticing one that is not."""

import errno
import hashlib
import json
import mmap
import os
import re
import secrets
import shutil
import tempfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kee.errors import KeeError
from kee.files import PathLike
from kee.progress import SILENT, Progress

if TYPE_CHECKING:
    from numpy.typing import NDArray

FORMAT_VERSION = 1
_TOKEN = "[0-9a-f]" * 16
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class DamagedError(KeeError):
    """A stored file that is missing or not as it was written."""


def damaged(path: Path, remedy: str) -> DamagedError:
    return DamagedError(f"{path} is missing or damaged. {remedy}")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Name `path` in any fault met while writing it."""
    try:
        yield
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        remedy = "Free some space, or choose" if error.errno in _NO_ROOM else "Choose"
        raise KeeError(f"Cannot write {path}: {cause}. {remedy} another place.") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft, of the same name, that takes the place of `path` once the block succeeds.

    The draft may be made a folder if `path` does not exist. Whatever else is put beside it is deleted.
    """
    with writing(path):
        if path.exists() and not path.is_file():  # a rename would replace even /dev/null
            raise KeeError(f"Cannot write {path}: it is a folder or a device. Name a regular file.")
        target = Path(os.path.realpath(path))
        with _drafts(target.parent) as folder:
            yield folder / path.name
            _publish(folder / path.name, target)


def check_room(folder: Path, size: int) -> None:
    """For a library that would crash on a full disk: raise the OSError before it can."""
    if shutil.disk_usage(folder).free < size:
        raise OSError(errno.ENOSPC, "")
    with tempfile.TemporaryFile(dir=folder) as probe:
        probe.truncate(size)  # a file's size may have a limit of its own


def remove(path: Path) -> None:
    """Delete a file or a folder, if it is there, so that a kill never leaves a part of it."""
    with writing(path), suppress(FileNotFoundError):
        if path.is_symlink() or not path.is_dir():
            path.unlink()
            return
        # Unlike a draft this needs no room, since deleting is how room is made.
        doomed = path.rename(path.with_name(f".draft-{secrets.token_hex(8)}.gone"))
        shutil.rmtree(doomed, ignore_errors=True)


@contextmanager
def locked(path: Path, progress: Progress = SILENT) -> Iterator[None]:
    """Wait until no other process is changing `path`. The system frees the lock of one that is killed."""
    from filelock import FileLock, Timeout

    lock = FileLock(path.with_name(f".{path.name}.lock"))
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            progress.note(f"Waiting for another kee, which is writing {path}.")
            lock.acquire()
    try:
        _sweep(path.parent)
        yield
    finally:
        lock.release()


@contextmanager
def _drafts(parent: Path) -> Iterator[Path]:
    """A private folder, with a lock beside it that tells a live writer's from a killed one's."""
    from filelock import FileLock

    parent.mkdir(parents=True, exist_ok=True)
    _sweep(parent)
    folder = parent / f".draft-{secrets.token_hex(8)}"
    try:
        with FileLock(folder.with_suffix(".lock")):
            folder.mkdir(0o700)
            yield folder
    finally:
        _discard(folder)


def _sweep(parent: Path) -> None:
    from filelock import FileLock

    for found in parent.glob(f".draft-{_TOKEN}.*"):
        if found.suffix == ".gone":
            shutil.rmtree(found, ignore_errors=True)
        elif found.suffix == ".lock":
            with suppress(OSError), FileLock(found, blocking=False):  # else it is in use, or another user's
                _discard(found.with_suffix(""))


def _discard(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        folder.with_suffix(".lock").unlink()


def _publish(draft: Path, path: Path) -> None:
    """The content reaches the disk before the name does, and the name before the next step."""
    for file in filter(Path.is_file, (draft, *draft.rglob("*"))):
        _sync(file, os.O_RDWR)
    with suppress(OSError):  # a private file stays private
        shutil.copymode(path, draft)
    draft.replace(path)
    with suppress(OSError):  # Windows and some network disks cannot sync a folder
        _sync(path.parent, os.O_RDONLY)


def _sync(path: Path, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def home_path(path: PathLike) -> Path:
    """With `~` expanded. The name of an unknown user stays as it is, where Path.expanduser would raise."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def checked_name(name: str, kind: str) -> str:
    """A user's name for a stored thing, safe as a file name."""
    if not re.fullmatch(r"\w[\w .+-]{0,99}", name):
        raise KeeError(f"{name!r} cannot name a {kind}. Use up to 100 letters, digits, spaces and . + - _")
    return name


def sealed(record: Mapping[str, Any]) -> str:
    """As JSON, with the format's version and a checksum."""
    content = {"format": FORMAT_VERSION, **record}
    return json.dumps({**content, "checksum": _checksum(content)}, indent=1)


def unsealed(text: bytes, path: Path, remedy: str) -> dict[str, Any]:
    """What `sealed` was given. Before 0.3.0 there was no checksum."""
    try:
        record: dict[str, Any] = json.loads(text)
        stated = record.pop("checksum", None)
        whole, newer = stated in (None, _checksum(record)), record.pop("format") > FORMAT_VERSION
    except (ValueError, KeyError, TypeError, AttributeError):
        whole = False
    if not whole:
        raise damaged(path, remedy)
    if newer:
        raise KeeError(f"{path} was written by a newer kee. Upgrade kee to open it.")
    return record


def _checksum(record: Mapping[str, Any]) -> int:
    return zlib.crc32(json.dumps(record).encode())


@contextmanager
def _reading(path: Path, remedy: str) -> Iterator[None]:
    try:
        yield
    except PermissionError as error:
        raise KeeError(f"Cannot read {path}: {error.strerror}. Ask its owner for access.") from None
    except (OSError, ValueError) as error:
        if getattr(error, "errno", None) == errno.ENOMEM:
            raise MemoryError from None
        raise damaged(path, remedy) from None


def write_record(path: Path, record: Mapping[str, Any]) -> None:
    with replacing(path) as draft:
        draft.write_text(sealed(record), encoding="utf-8")


def read_record(path: Path, remedy: str) -> dict[str, Any]:
    """`remedy` is the sentence that tells the user how to make the record again."""
    with _reading(path, remedy):
        return unsealed(path.read_bytes(), path, remedy)


def save_arrays(path: Path, arrays: Mapping[str, "NDArray[Any]"], record: Mapping[str, Any]) -> str:
    """Store JSON at `path` and safetensors beside it, and return the hash of the latter.

    The array file is named by its hash and the JSON is renamed last, so the two switch together.
    """
    import numpy as np
    from isal.isal_zlib import crc32
    from safetensors import SafetensorError
    from safetensors.numpy import save_file

    with _changing_arrays(path.parent), writing(path), _drafts(path.parent) as folder:
        array_draft, record_draft = folder / "arrays", folder / "record"
        try:
            save_file({name: np.ascontiguousarray(array) for name, array in arrays.items()}, array_draft)
        except SafetensorError as error:
            if not (number := re.search(r"os error (\d+)", str(error))):
                raise
            raise OSError(int(number[1]), error) from None
        with _mapped(array_draft) as content:
            digest = hashlib.sha256(content).hexdigest()
            text = sealed({**record, "arrays": digest, "arrays_crc32": crc32(content)})
        record_draft.write_text(text, encoding="utf-8")
        shutil.copymode(record_draft, array_draft)  # safetensors makes a file that only its owner may read
        _publish(array_draft, _array_file(path, digest))
        _publish(record_draft, path)
    return digest


def remove_arrays(path: Path) -> None:
    """Undo `save_arrays`, if there is anything to undo."""
    with _changing_arrays(path.parent):
        remove(path)


@contextmanager
def _changing_arrays(folder: Path) -> Iterator[None]:
    """One writer at a time. Afterwards the arrays that no record points to go, a killed writer's too."""
    with locked(folder / "arrays"):
        yield
        for file in folder.glob(f"*-{_TOKEN}.safetensors"):
            path = folder / f"{file.stem.rpartition('-')[0]}.json"
            with suppress(KeeError):  # a record that cannot be read keeps its arrays
                if not path.exists() or file != _array_file(path, read_record(path, "").get("arrays")):
                    remove(file)


def load_arrays(path: Path, remedy: str) -> tuple[dict[str, "NDArray[Any]"], dict[str, Any]]:
    """What `save_arrays` stored, with the arrays' hash under "arrays". Changes to them stay in memory."""
    record = read_record(path, remedy)
    while True:
        try:
            arrays = _read_arrays(_array_file(path, record.get("arrays")), record, remedy)
            return arrays, {key: value for key, value in record.items() if key != "arrays_crc32"}
        except DamagedError:
            stale, record = record, read_record(path, remedy)
            if record.get("arrays") == stale.get("arrays"):  # else a writer replaced both meanwhile
                raise


def _read_arrays(file: Path, record: Mapping[str, Any], remedy: str) -> dict[str, "NDArray[Any]"]:
    """Views of the mapped file: safetensors' own reader copies, which takes longer than a look-up."""
    import numpy as np
    from isal.isal_zlib import crc32

    with _reading(file, remedy):
        content = _mapped(file)
        if "arrays_crc32" in record:
            whole = crc32(content) == record["arrays_crc32"]
        else:
            whole = hashlib.sha256(content).hexdigest() == record.get("arrays")
    if not whole:
        raise damaged(file, remedy)
    start = 8 + int.from_bytes(content[:8], "little")
    data, arrays = np.frombuffer(content, np.uint8, offset=start), {}
    for name, entry in json.loads(content[8:start]).items():
        kind = entry["dtype"]  # as in F32, I64 and U8
        dtype = "?" if kind == "BOOL" else f"<{kind[0].lower()}{int(kind[1:]) // 8}"
        arrays[name] = data[slice(*entry["data_offsets"])].view(dtype).reshape(entry["shape"])
    return arrays


def _mapped(file: Path) -> mmap.mmap:
    with file.open("rb") as stream:
        return mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_COPY)


def _array_file(path: Path, digest: object) -> Path:
    return path.with_name(f"{path.stem}-{str(digest)[:16]}.safetensors")
