"""Writing so that a crash or a full disk leaves the earlier file whole."""

import errno
import os
import re
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from kee.errors import KeeError
from kee.files import PathLike
from kee.progress import SILENT, Progress

HEX_NAME = "[0-9a-f]" * 16
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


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
        with drafts(target.parent) as folder:
            yield folder / path.name
            publish(folder / path.name, target)


def check_writable(path: Path) -> None:
    """For use before long work whose result goes to `path`."""
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path.parent).close()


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
def drafts(parent: Path) -> Iterator[Path]:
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

    for found in parent.glob(f".draft-{HEX_NAME}.*"):
        if found.suffix == ".gone":
            shutil.rmtree(found, ignore_errors=True)
        elif found.suffix == ".lock":
            with suppress(OSError), FileLock(found, blocking=False):  # else it is in use, or another user's
                _discard(found.with_suffix(""))


def _discard(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        folder.with_suffix(".lock").unlink()


def publish(draft: Path, path: Path) -> None:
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
