"""From a backbone's name to the scorer that suits it."""

from typing import Any

import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM
from transformers.models.auto.modeling_auto import MODEL_FOR_MASKED_LM_MAPPING_NAMES

from kee.progress import Progress
from kee.solvers.backbones import backbone_folder, load_backbone, uses_int8
from kee.solvers.lm_reader.scorer import Scorer
from kee.solvers.lm_reader.stock import CausalScorer, EncoderDecoderScorer
from kee.solvers.lm_reader.t5 import T5Scorer


class _Generator:
    """Stands in for an auto class, since transformers has none for both kinds."""

    @staticmethod
    def from_pretrained(folder: Any, **options: Any) -> Any:
        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
        if config.is_encoder_decoder:
            return AutoModelForSeq2SeqLM.from_pretrained(folder, **options)
        if config.model_type in MODEL_FOR_MASKED_LM_MAPPING_NAMES:  # it would load, and answer at random
            raise ValueError("it fills in masked words, and writes no answers")
        return AutoModelForCausalLM.from_pretrained(folder, **options)


def load_scorer(backbone: str, precision: str, device: torch.device, progress: Progress) -> Scorer:
    in_int8 = uses_int8(precision, device)
    folder = backbone_folder(backbone, progress, instead="reader, which needs `kee fit` but no such model")
    with progress.task(f"Loading {backbone}"):
        model, tokeniser = load_backbone(folder, _Generator, "instruction-tuned model")
        is_t5 = model.config.model_type in ("t5", "mt5")
        if in_int8:
            from kee.solvers.int8 import quantise

            for part in (model.encoder, model.decoder) if is_t5 else (model.base_model,):
                quantise(part)
    kind = T5Scorer if is_t5 else EncoderDecoderScorer if model.config.is_encoder_decoder else CausalScorer
    return kind(model.to(device), tokeniser)
