"""Tiny real models with random weights, and a tokeniser of whole words."""

import pytest
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors

WORDS = """<pad> </s> <unk> <user> <bot> ( ) . ? : A B C D E F G H I J Question Options Answer what who
did the a I she it was is cat dog tea coffee milk drink drank made saw rained woke cycled up to work early"""
SHAPE = {"vocab_size": len(WORDS.split()), "pad_token_id": 0, "eos_token_id": 1, "bos_token_id": 1}
T5 = {"d_model": 32, "d_kv": 8, "d_ff": 64, "num_layers": 2, "num_heads": 4, "decoder_start_token_id": 0}
LAYERS = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 4}
BART = {f"{half}_{key}": n for half in ("encoder", "decoder") for key, n in (("layers", 1), ("ffn_dim", 32))}
KINDS = {
    "flan": (
        "T5ForConditionalGeneration",
        {**T5, "feed_forward_proj": "gated-gelu", "tie_word_embeddings": False},
    ),
    "t5": ("T5ForConditionalGeneration", T5),
    "mt5": ("MT5ForConditionalGeneration", T5),
    "bart": (
        "BartForConditionalGeneration",
        {**BART, "d_model": 32, "max_position_embeddings": 128, "init_std": 0.5},
    ),
    "llama": ("LlamaForCausalLM", {**LAYERS, "max_position_embeddings": 256, "initializer_range": 0.2}),
    "bert": ("BertForMaskedLM", LAYERS),
}


@pytest.fixture(scope="session")
def backbone(tmp_path_factory):
    """The folder of a model of one of the KINDS."""
    root = tmp_path_factory.mktemp("backbones")

    def make(kind):
        if not (folder := root / kind).exists():
            name, shape = KINDS[kind]
            network = getattr(transformers, name)
            torch.manual_seed(0)
            network(network.config_class(**SHAPE, **shape)).save_pretrained(folder)
            _tokeniser(chats=kind == "llama").save_pretrained(folder)
        return str(folder)

    return make


def _tokeniser(chats):
    core = Tokenizer(models.WordLevel({word: i for i, word in enumerate(WORDS.split())}, "<unk>"))
    core.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    core.post_processor = processors.TemplateProcessing(single="$A </s>", special_tokens=[("</s>", 1)])
    core.add_special_tokens(["<user>", "<bot>"])
    tokeniser = transformers.PreTrainedTokenizerFast(
        tokenizer_object=core, pad_token="<pad>", eos_token="</s>", unk_token="<unk>"
    )
    tokeniser.chat_template = "<user>{{ messages[0].content }}<bot>" if chats else None
    return tokeniser
