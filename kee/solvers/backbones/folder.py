"""A backbone's files, read without transformers, whose import takes longer than all the rest of a command."""

import json
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from tokenizers import Tokenizer
from torch import Tensor, nn

from kee.errors import KeeError
from kee.solvers.backbones.layers import Prepare


class Folder:
    def __init__(self, path: Path, kind: str) -> None:
        """`kind` is what it should hold, such as "masked language model"."""
        self.path, self._kind = path, kind
        with self.checked():
            self.config: dict[str, Any] = dict(json.loads((path / "config.json").read_bytes()))

    @contextmanager
    def checked(self) -> Iterator[None]:
        """Blame the folder for any fault met while reading it."""
        try:
            yield
        except (KeeError, MemoryError):
            raise
        except Exception as error:  # each of its files has a parser, and an error class, of its own
            cause = str(error).partition("\n")[0][:200]
            raise KeeError(
                f"{self.path} is not a whole {self._kind} in safetensors ({cause}). Name one."
            ) from None

    def lacking(self, name: str) -> KeeError:
        return KeeError(f"{self.path} lacks the weights {name}. Name a {self._kind}.")

    @cached_property
    def tokeniser(self) -> Tokenizer:
        if (file := self.path / "tokenizer.json").exists():
            return for_plain_text(Tokenizer.from_file(str(file)))
        from kee.solvers.backbones.stock import stock_tokeniser

        return for_plain_text(stock_tokeniser(self).backend_tokenizer)

    @cached_property
    def files(self) -> dict[str, Path]:
        """The file of each tensor, by its name."""
        shards = sorted(self.path.glob("model*.safetensors"))
        return {name: shard for shard in shards for name in list(safe_open(shard, "pt").keys())}

    def tensor(self, name: str, first: int | None = None) -> Tensor:
        """A copy, so that the file's pages leave this process. `first` takes only that many numbers."""
        mapped = self.mapped(name)
        return (mapped.flatten()[:first] if first else mapped).clone()

    def mapped(self, name: str) -> Tensor:
        """For a large table, or for use at once: each holds a map of the whole file."""
        if name not in self.files:
            raise self.lacking(name)
        with safe_open(self.files[name], "pt") as file:
            mapped: Tensor = file.get_tensor(name)
        return mapped.float()

    def linears(self, prefix: str, names: Sequence[str], prepare: Prepare) -> dict[str, nn.Module]:
        """Each is prepared as soon as it is read, so that the floats of only a few are held at once."""

        def prepared(name: str) -> nn.Module:
            linear, bias = nn.Linear(1, 1, bias=False), f"{prefix}{name}.bias"
            linear.weight = nn.Parameter(self.mapped(f"{prefix}{name}.weight"), requires_grad=False)
            if bias in self.files:
                linear.bias = nn.Parameter(self.tensor(bias), requires_grad=False)
            layer = prepare(name, linear)
            if isinstance(kept := getattr(layer, "weight", None), Tensor):
                kept.data = kept.data.clone()  # to let go of the map
            return layer

        with ThreadPoolExecutor(torch.get_num_threads()) as pool:
            return dict(zip(names, pool.map(prepared, names), strict=True))


def for_plain_text(tokeniser: Tokenizer) -> Tokenizer:
    """A "<mask>" or a "</s>" in the user's text stays text, and nothing is cut off or added."""
    tokeniser.encode_special_tokens = True
    tokeniser.no_truncation()
    tokeniser.no_padding()
    return tokeniser
