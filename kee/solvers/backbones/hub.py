"""From a backbone's name to its folder."""

from pathlib import Path

from huggingface_hub import snapshot_download
from huggingface_hub.constants import HF_HUB_CACHE
from huggingface_hub.errors import LocalEntryNotFoundError

from kee.errors import KeeError
from kee.progress import Progress

_FILES = ["config.json", "*token*.json", "vocab.*", "merges.txt", "*.model", "*.jinja", "model*.safetensors*"]


def backbone_folder(name: str, progress: Progress, instead: str) -> Path:
    """Downloads it on first use. `instead` names the solvers that need no download."""
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    try:
        try:
            return _snapshot(name, offline=True)
        except (LocalEntryNotFoundError, FileNotFoundError):
            with progress.task(f"Downloading {name}"):
                return _snapshot(name, offline=False)
    except PermissionError:
        raise KeeError(
            f"Cannot keep {name} in {HF_HUB_CACHE}. Set HF_HOME to a folder that you may write."
        ) from None
    except Exception as error:  # the hub's client lets its HTTP library's own errors through
        raise KeeError(
            f"The language model {name!r} is not a folder, and could not be downloaded "
            f"({type(error).__name__}). Check its name and the network, or use --solver {instead}."
        ) from None


def _snapshot(name: str, offline: bool) -> Path:
    from huggingface_hub.utils import disable_progress_bars  # type: ignore[attr-defined]

    with disable_progress_bars():
        folder = Path(snapshot_download(name, allow_patterns=_FILES, local_files_only=offline))
    if offline and not any(folder.glob("*.safetensors")):  # a download that was cut off
        raise FileNotFoundError
    return folder
