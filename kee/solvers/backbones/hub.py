"""From a backbone's name to its folder."""

import errno
import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from huggingface_hub import constants, get_session, snapshot_download
from huggingface_hub.errors import HFValidationError, LocalEntryNotFoundError

from kee.errors import KeeError
from kee.files import file_hash
from kee.progress import Progress
from kee.storage import home_path

_FILES = ["config.json", "*token*.json", "vocab.*", "merges.txt", "*.model", "*.jinja", "model*.safetensors*"]
_CANNOT_WRITE = (errno.EACCES, errno.EROFS, errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class _WrongFileError(Exception):
    pass


def backbone_folder(name: str, progress: Progress, instead: str) -> Path:
    """Downloads it on first use. `instead` names the solvers that need no download."""
    if (folder := home_path(name)).is_dir():
        return folder
    try:
        with suppress(LocalEntryNotFoundError, FileNotFoundError, _WrongFileError):
            return _snapshot(name, offline=True)
        with progress.task(f"Downloading {name}"), _never_waiting_for_ever():
            return _snapshot(name, offline=False)
    except HFValidationError:
        raise KeeError(f"{name!r} is no folder, and no name on the hub. Check --backbone.") from None
    except Exception as error:  # the hub's client lets its HTTP library's own errors through
        if isinstance(error, OSError) and error.errno in _CANNOT_WRITE:
            raise KeeError(
                f"Cannot keep {name} in {constants.HF_HUB_CACHE}: {error.strerror}. "
                "Free some space, or set HF_HOME to a folder that you may write."
            ) from None
        cause = str(error) if isinstance(error, _WrongFileError) else type(error).__name__
        raise KeeError(
            f"The language model {name!r} is not a folder, and could not be downloaded ({cause}). "
            f"Check its name and the network and try again, or use --solver {instead}."
        ) from None


def _snapshot(name: str, offline: bool) -> Path:
    from huggingface_hub.utils import disable_progress_bars  # type: ignore[attr-defined]

    with disable_progress_bars():
        folder = Path(snapshot_download(name, allow_patterns=_FILES, local_files_only=offline))
    if offline and not any(folder.glob("*.safetensors")):  # a download that was cut off
        raise FileNotFoundError
    checked = folder.parents[1] / f".kee-checked-{folder.name}"
    if not (offline and checked.exists()):
        used = sorted({file for pattern in _FILES for file in folder.glob(pattern)})
        for file in (wrong := [file for file in used if not _has_its_hash(file)]):
            file.resolve().unlink(missing_ok=True)
            file.unlink()
        if wrong:
            raise _WrongFileError(f"the checksum of {wrong[0].name} is wrong")
        with suppress(OSError):  # a cache that is read-only is checked each time
            checked.touch()
    return folder


def _has_its_hash(file: Path) -> bool:
    """The client names a file by the hub's hash of it, but checks only its length."""
    stated = file.readlink().name if file.is_symlink() else ""
    if len(stated) == 64:
        return file_hash(file) == stated
    if len(stated) != 40:
        return True
    content = file.read_bytes()
    # The hub gives git's hash of a small file, and a mirror may give the plain one.
    return stated in (
        hashlib.sha1(start + content).hexdigest() for start in (b"blob %d\0" % len(content), b"")
    )


@contextmanager
def _never_waiting_for_ever() -> Iterator[None]:
    """The client asks for a model's list of files with no timeout."""

    def limit(request: Any) -> None:
        waits = request.extensions["timeout"]
        waits.update({step: constants.HF_HUB_DOWNLOAD_TIMEOUT for step in waits if waits[step] is None})

    hooks = get_session().event_hooks["request"]
    hooks.append(limit)
    try:
        yield
    finally:
        hooks.remove(limit)
