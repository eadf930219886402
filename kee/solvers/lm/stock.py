"""Masked language models other than RoBERTa, through their own forward pass."""

import torch
from torch import Tensor, nn
from transformers import AutoModelForMaskedLM

from kee.errors import KeeError
from kee.solvers.backbones.folder import Folder, for_plain_text
from kee.solvers.backbones.layers import Prepare
from kee.solvers.backbones.stock import replace_linears, stock_model, stock_tokeniser
from kee.solvers.lm.network import SAMPLED_WEIGHTS, Gaps, MaskedNetwork, fingerprint


class StockNetwork(MaskedNetwork):
    needs_floats = True

    def __init__(self, folder: Folder) -> None:
        self._model, tokeniser = stock_model(folder, AutoModelForMaskedLM), stock_tokeniser(folder)
        self.tokeniser = for_plain_text(tokeniser.backend_tokenizer)
        self.mask, self.padding = int(tokeniser.mask_token_id), int(tokeniser.pad_token_id)
        # Some number their positions from 2.
        positions = getattr(self._model.config, "max_position_embeddings", 514) - 2
        self.limit = min(tokeniser.model_max_length, positions)
        stacks = [module for module in self._model.base_model.modules() if isinstance(module, nn.ModuleList)]
        if not stacks:
            raise KeeError(f"kee cannot find the layers of {folder.path}. Use a model like RoBERTa.")
        self._layers = max(stacks, key=len)
        self.fingerprint = fingerprint(each.flatten()[:SAMPLED_WEIGHTS] for each in self._layers.parameters())

    def load(self, prepare: Prepare, device: torch.device) -> None:
        self.linears = replace_linears(self._layers, prepare)
        self._model.to(device)

    def logits(self, tokens: Tensor, present: Tensor, gaps: Gaps) -> Tensor:
        # The vocabulary is projected at the gaps alone: elsewhere it would add a sixth to the work.
        with self._model.get_output_embeddings().register_forward_pre_hook(lambda _, hidden: hidden[0][gaps]):
            logits: Tensor = self._model(input_ids=tokens, attention_mask=present.long()).logits
        return logits
