"""Backbones of any other family than kee's defaults, as transformers builds them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import torch
from torch import nn
from transformers import AutoTokenizer
from transformers.utils import logging

from kee.solvers.backbones.layers import Prepare

if TYPE_CHECKING:
    from kee.solvers.backbones.folder import Folder


def stock_tokeniser(folder: "Folder") -> Any:
    with folder.checked(), _quiet():
        return AutoTokenizer.from_pretrained(folder.path, trust_remote_code=False)


def stock_model(folder: "Folder", auto_class: Any) -> Any:
    """Frozen, in float32."""
    with folder.checked(), _quiet():
        model, loading = auto_class.from_pretrained(
            folder.path,
            dtype=torch.float32,
            use_safetensors=True,
            trust_remote_code=False,
            output_loading_info=True,
        )
    if loading["missing_keys"]:  # transformers would fill them with noise
        raise folder.lacking(min(loading["missing_keys"]))
    return model.eval().requires_grad_(False)


def replace_linears(module: nn.Module, prepare: Prepare) -> dict[str, nn.Module]:
    """Returns what now stands in their places, by name."""
    found = [(name, child) for name, child in module.named_modules() if type(child) is nn.Linear]
    prepared = {name: prepare(name, linear) for name, linear in found}
    for name, layer in prepared.items():
        module.set_submodule(name, layer)
    return prepared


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
