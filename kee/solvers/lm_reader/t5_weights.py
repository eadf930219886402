"""T5's parts, straight from its files. A sublayer has its name there, such as "encoder.block.0.layer.1"."""

import math
import re
from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import gelu, relu, rms_norm

from kee.solvers.backbones.folder import Folder
from kee.solvers.backbones.layers import Prepare

_ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "relu": relu,
    "gated-gelu": partial(gelu, approximate="tanh"),
}
# Cross-attention's keys and values stay floats, since they are multiplied from the other side.
_LINEAR = re.compile(r"(.+\.(?:SelfAttention\.[qkvo]|EncDecAttention\.[qo]|DenseReluDense\.\w+))\.weight")


def is_t5(folder: Folder) -> bool:
    config = folder.config
    return config.get("model_type") in ("t5", "mt5") and _activation(folder) in _ACTIVATIONS


def _activation(folder: Folder) -> str:
    return str(folder.config.get("feed_forward_proj", "relu"))


class T5Weights:
    def __init__(self, folder: Folder, prepare: Prepare, device: torch.device) -> None:
        self._folder, self._device, config = folder, device, folder.config
        self.heads, self.start = config["num_heads"], config.get("decoder_start_token_id") or 0
        self._activate, self._gated = _ACTIVATIONS[_activation(folder)], _activation(folder) != "relu"
        self._epsilon = config.get("layer_norm_epsilon", 1e-6)
        self._farthest = config.get("relative_attention_max_distance", 128)
        depths = config["num_layers"], config.get("num_decoder_layers") or config["num_layers"]
        self.encoder, self.decoder = (
            [f"{stack}.block.{block}.layer" for block in range(depth)]
            for stack, depth in zip(("encoder", "decoder"), depths, strict=True)
        )
        self._words = folder.mapped("shared.weight")
        linears = [match[1] for match in map(_LINEAR.fullmatch, folder.files) if match]
        self._linears = folder.linears("", linears, prepare)
        others = [name for name in folder.files if "layer" in name and not _LINEAR.fullmatch(name)]
        self._tensors = {name: folder.tensor(name).to(device) for name in others}

    def weight(self, name: str) -> Tensor:
        if (key := f"{name}.weight") not in self._tensors:
            raise self._folder.lacking(key)
        return self._tensors[key]

    def linear(self, name: str, inputs: Tensor) -> Tensor:
        if name not in self._linears:
            raise self._folder.lacking(f"{name}.weight")
        outputs: Tensor = self._linears[name](inputs)
        return outputs

    def output_rows(self, tokens: list[int]) -> Tensor:
        """What the decoder's last states are multiplied by, for the logits of these tokens."""
        folder, config = self._folder, self._folder.config
        name = "lm_head.weight" if "lm_head.weight" in folder.files else "shared.weight"
        rows = folder.mapped(name)[tokens]
        tied = config["model_type"] == "t5" and config.get("tie_word_embeddings") is not False
        scale = rows.shape[1] ** -0.5 if config.get("scale_decoder_outputs", tied) else 1
        return (rows * scale).to(self._device)

    def embed(self, tokens: list[int]) -> Tensor:
        return self._words[tokens].to(self._device)

    def norm(self, name: str, states: Tensor) -> Tensor:
        return rms_norm(states, states.shape[-1:], self.weight(name), self._epsilon)

    def feed_forward(self, sublayer: str, states: Tensor) -> Tensor:
        normed, dense = self.norm(f"{sublayer}.layer_norm", states), f"{sublayer}.DenseReluDense"
        hidden = self._activate(self.linear(f"{dense}.wi_0" if self._gated else f"{dense}.wi", normed))
        if self._gated:
            hidden *= self.linear(f"{dense}.wi_1", normed)
        return states + self.linear(f"{dense}.wo", hidden)

    def position_bias(self, stack: str, length: int) -> Tensor:
        """(1, heads, length, length). Near distances have a bucket each; far ones share, on a log scale."""
        table = self.weight(f"{stack}.block.0.layer.0.SelfAttention.relative_attention_bias")
        places = torch.arange(length, device=self._device)
        ahead = places - places[:, None]
        buckets = len(table) // 2 if stack == "encoder" else len(table)
        near, distance = buckets // 2, ahead.abs()
        share = torch.log(distance.clamp(min=near) / near) / math.log(self._farthest / near)
        far = (near + (share * (buckets - near)).long()).clamp(max=buckets - 1)
        bucket = distance.where(distance < near, far)
        if stack == "encoder":
            return table.T[None, :, bucket + (ahead > 0) * buckets].contiguous()
        return table.T[None, :, bucket].masked_fill(ahead > 0, -torch.inf)
