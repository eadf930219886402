"""Backbones other than T5, through their own forward pass."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import torch
from torch import Tensor
from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM
from transformers.models.auto.modeling_auto import (
    MODEL_FOR_MASKED_LM_MAPPING_NAMES,
    MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING_NAMES,
)

from kee.solvers.backbones.folder import Folder, for_plain_text
from kee.solvers.backbones.layers import Prepare
from kee.solvers.backbones.stock import replace_linears, stock_model, stock_tokeniser
from kee.solvers.lm_reader.scorer import Question, Scorer, Tokens

_INSTRUCTION = "Read the story, then answer the question with the letter of the best option.\n\n"
_SLOT = "\ue000"


def stock_scorer(folder: Folder, prepare: Prepare, device: torch.device) -> Scorer:
    family = folder.config["model_type"]
    two_stacks = family in MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING_NAMES
    if not two_stacks and family in MODEL_FOR_MASKED_LM_MAPPING_NAMES:
        raise ValueError("it fills in masked words, and writes no answers")  # it would answer at random
    model = stock_model(folder, AutoModelForSeq2SeqLM if two_stacks else AutoModelForCausalLM)
    for part in (model.get_encoder(), model.get_decoder()) if two_stacks else (model.base_model,):
        replace_linears(part, prepare)
    kind = EncoderDecoderScorer if two_stacks else CausalScorer
    return kind(model.to(device), stock_tokeniser(folder))


class _StockScorer(Scorer):
    def __init__(self, model: Any, tokeniser: Any) -> None:
        self.model = model
        own = for_plain_text(deepcopy(tokeniser.backend_tokenizer))
        super().__init__(own, getattr(model.config, "max_position_embeddings", None))


class EncoderDecoderScorer(_StockScorer):
    @torch.inference_mode()
    def score(self, passage: str, questions: Sequence[Question], share: bool) -> list[Tensor]:
        config, logits = self.model.generation_config, []
        forced = [] if config.forced_bos_token_id is None else [config.forced_bos_token_id]
        lead = _batch([config.decoder_start_token_id, *forced, *self.lead], self.model)
        for question in questions:
            prompt = _batch(self.tokens(f"{passage}\n\n{question.prompt()}", whole=True), self.model)
            output = self.model(input_ids=prompt, decoder_input_ids=lead, use_cache=False)
            logits.append(output.logits[0, -1, self.letters[: len(question.options)]])
        return logits


class CausalScorer(_StockScorer):
    """The story's keys and values are computed once, which changes no score."""

    def __init__(self, model: Any, tokeniser: Any) -> None:
        super().__init__(model, tokeniser)
        frame = f"{tokeniser.bos_token or ''}{_SLOT}\n"
        if tokeniser.chat_template:
            turn = [{"role": "user", "content": _SLOT}]
            frame = tokeniser.apply_chat_template(
                turn, tokenize=False, add_generation_prompt=True, enable_thinking=False
            )
        before, _, after = (
            tokeniser.encode(part, add_special_tokens=False) for part in frame.partition(_SLOT)
        )
        self._before, self._after = before + self.tokens(_INSTRUCTION), after + self.lead
        self.limit -= len(self._before) + len(self._after)

    @torch.inference_mode()
    def score(self, passage: str, questions: Sequence[Question], share: bool) -> list[Tensor]:
        story = _batch(self._before + self.tokens(passage), self.model)
        cache, logits = self.model(story, use_cache=True, logits_to_keep=1).cache, []
        for question in questions:
            prompt = _batch(self.tokens(f"\n\n{question.prompt()}") + self._after, self.model)
            output = self.model(prompt, cache=deepcopy(cache), logits_to_keep=1)
            logits.append(output.logits[0, -1, self.letters[: len(question.options)]])
        return logits


def _batch(tokens: Tokens, model: Any) -> Tensor:
    return torch.tensor([tokens], device=model.device)
