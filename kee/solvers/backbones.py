"""Pretrained language models, from the Hugging Face hub or a folder. Nothing in them is unpickled or run."""

import platform
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import snapshot_download
from huggingface_hub.errors import LocalEntryNotFoundError
from transformers import AutoTokenizer
from transformers.utils import logging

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
    except Exception as error:  # the hub's client lets its HTTP library's own errors through
        raise KeeError(
            f"The language model {name!r} is not a folder, and could not be downloaded "
            f"({type(error).__name__}). Check its name and the network, or use --solver {instead}."
        ) from None


def _snapshot(name: str, offline: bool) -> Path:
    with _quiet():
        folder = Path(snapshot_download(name, allow_patterns=_FILES, local_files_only=offline))
    if offline and not any(folder.glob("*.safetensors")):  # a download that was cut off
        raise FileNotFoundError
    return folder


def load_backbone(folder: Path, auto_class: Any, kind: str) -> tuple[Any, Any]:
    """The frozen float32 model, as transformers' `auto_class` builds it, and its tokeniser."""
    try:
        with _quiet():
            tokeniser = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            model, loading = auto_class.from_pretrained(
                folder,
                dtype=torch.float32,
                use_safetensors=True,
                trust_remote_code=False,
                output_loading_info=True,
            )
    except Exception as error:  # each of its files has a parser, and an error class, of its own
        cause = str(error).partition("\n")[0][:200]
        raise KeeError(f"{folder} is not a whole {kind} in safetensors ({cause}). Name one.") from None
    if loading["missing_keys"]:  # transformers would fill them with noise
        raise KeeError(f"{folder} lacks the weights {min(loading['missing_keys'])}. Name a {kind}.")
    return model.eval().requires_grad_(False), tokeniser


def uses_int8(precision: str, device: torch.device) -> bool:
    possible = device.type == "cpu" and platform.machine().lower() in ("x86_64", "amd64")
    if precision == "int8" and not possible:
        raise KeeError("int8 needs an x86 CPU. Use --precision float32.")
    return possible and precision != "float32"


@contextmanager
def _quiet() -> Iterator[None]:
    """The core never prints."""
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
