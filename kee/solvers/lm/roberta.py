"""RoBERTa's forward pass, straight from its files."""

import torch
from torch import Tensor
from torch.nn.functional import gelu, layer_norm, linear, scaled_dot_product_attention

from kee.solvers.backbones.folder import Folder
from kee.solvers.backbones.layers import Prepare
from kee.solvers.lm.network import SAMPLED_WEIGHTS, Gaps, MaskedNetwork, fingerprint

_MASK = "<mask>"
_EMBEDDINGS, _LAYERS = "roberta.embeddings.", "roberta.encoder.layer."
_PROJECTIONS = ("attention.self.query", "attention.self.key", "attention.self.value")
# In transformers' order, on which stored fingerprints depend.
_PARTS = (
    *_PROJECTIONS,
    "attention.output.dense",
    "attention.output.LayerNorm",
    "intermediate.dense",
    "output.dense",
    "output.LayerNorm",
)


def is_roberta(folder: Folder) -> bool:
    kind = [folder.config.get(key) for key in ("model_type", "hidden_act")]
    return kind == ["roberta", "gelu"] and folder.tokeniser.token_to_id(_MASK) is not None


class Roberta(MaskedNetwork):
    needs_floats = False

    def __init__(self, folder: Folder) -> None:
        self._folder, config = folder, folder.config
        self._depth, self._heads = config["num_hidden_layers"], config["num_attention_heads"]
        self._epsilon, self.padding = config["layer_norm_eps"], config["pad_token_id"]
        self.tokeniser = folder.tokeniser
        self.mask = self.tokeniser.token_to_id(_MASK) or 0
        self.limit = config["max_position_embeddings"] - self.padding - 1
        self._parts = [f"{layer}.{part}" for layer in range(self._depth) for part in _PARTS]
        names = _with_biases([_LAYERS + part for part in self._parts])
        self.fingerprint = fingerprint(folder.tensor(name, SAMPLED_WEIGHTS) for name in names)

    def load(self, prepare: Prepare, device: torch.device) -> None:
        folder, norms = self._folder, [part for part in self._parts if part.endswith("Norm")]
        self.linears = folder.linears(_LAYERS, [part for part in self._parts if part not in norms], prepare)
        small = [_EMBEDDINGS + "LayerNorm", "lm_head.dense", "lm_head.layer_norm"]
        names = _with_biases(small + [_LAYERS + norm for norm in norms])
        names += [f"{_EMBEDDINGS}{kind}_embeddings.weight" for kind in ("position", "token_type")]
        self._weights = {name: folder.tensor(name).to(device) for name in (*names, "lm_head.bias")}
        self._words = self._output = folder.mapped(_EMBEDDINGS + "word_embeddings.weight").to(device)
        if folder.config.get("tie_word_embeddings") is False:
            self._output = folder.mapped("lm_head.decoder.weight").to(device)

    def logits(self, tokens: Tensor, present: Tensor, gaps: Gaps) -> Tensor:
        weights, linears = self._weights, self.linears
        places = weights[_EMBEDDINGS + "position_embeddings.weight"][self.padding + 1 :][: tokens.shape[1]]
        states = self._words[tokens] + weights[_EMBEDDINGS + "token_type_embeddings.weight"][0] + places
        states = self._norm(_EMBEDDINGS + "LayerNorm", states)
        for layer in range(self._depth):
            query, key, value = (
                linears[f"{layer}.{part}"](states).unflatten(2, (self._heads, -1)).transpose(1, 2)
                for part in _PROJECTIONS
            )
            attended = scaled_dot_product_attention(query, key, value, present[:, None, None])
            attended = attended.transpose(1, 2).flatten(2)
            if layer == self._depth - 1:  # from here on, no token looks at another
                states, attended = states[gaps], attended[gaps]
            states = self._added(f"{layer}.attention.output", attended, states)
            states = self._added(
                f"{layer}.output", gelu(linears[f"{layer}.intermediate.dense"](states)), states
            )
        states = gelu(linear(states, weights["lm_head.dense.weight"], weights["lm_head.dense.bias"]))
        return linear(self._norm("lm_head.layer_norm", states), self._output, weights["lm_head.bias"])

    def _added(self, part: str, inputs: Tensor, states: Tensor) -> Tensor:
        return self._norm(f"{_LAYERS}{part}.LayerNorm", self.linears[f"{part}.dense"](inputs) + states)

    def _norm(self, name: str, states: Tensor) -> Tensor:
        weight, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        return layer_norm(states, weight.shape, weight, bias, self._epsilon)


def _with_biases(names: list[str]) -> list[str]:
    return [f"{name}.{kind}" for name in names for kind in ("weight", "bias")]
