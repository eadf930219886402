"""T5's forward pass, arranged so that a story is encoded once for all its questions.

In a first reading the story's tokens see only the story, and a question's see the story and themselves.
A close call is read again with full attention. The tokens of all questions pass each linear layer
together, with no padding; attention is computed for one question at a time.
"""

from collections.abc import Sequence
from itertools import accumulate

import torch
from tokenizers import Tokenizer
from tokenizers.pre_tokenizers import Sequence as Steps
from tokenizers.pre_tokenizers import WhitespaceSplit
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from kee.solvers.lm_reader.scorer import Question, Scorer, Tokens
from kee.solvers.lm_reader.t5_weights import T5Weights

CLOSE_CALL = 1.0
"""In logits, between the best two options. Chosen on MCScript's dev set."""
SHORTEST_SHARED = 100
"""In tokens. Sharing a shorter story saves little, and a first reading is at times sure and wrong."""
_FIRST_READINGS, _SECOND_READINGS = 32, 4


class T5Scorer(Scorer):
    def __init__(self, weights: T5Weights, tokeniser: Tokenizer) -> None:
        # As SentencePiece has it, and as transformers does: a line end parts words, and is no token itself.
        tokeniser.pre_tokenizer = Steps([WhitespaceSplit(), *filter(None, [tokeniser.pre_tokenizer])])
        super().__init__(tokeniser)
        self._weights, self._letter_rows = weights, weights.output_rows(self.letters)

    def score(self, passage: str, questions: Sequence[Question], share: bool) -> list[Tensor]:
        story, prompts = self.tokens(passage), [self.tokens(q.prompt(), whole=True) for q in questions]
        sizes, logits = [len(question.options) for question in questions], {}
        if share and len(story) >= SHORTEST_SHARED:
            first = enumerate(self.read(story, prompts, _FIRST_READINGS))
            logits = {i: row for i, row in first if -row[: sizes[i]].topk(2).values.diff() >= CLOSE_CALL}
        left = [i for i in range(len(questions)) if i not in logits]
        logits |= zip(left, self.read([], [story + prompts[i] for i in left], _SECOND_READINGS), strict=True)
        return [logits[i][:size] for i, size in enumerate(sizes)]

    @torch.inference_mode()
    def read(self, story: Tokens, prompts: list[Tokens], batch: int) -> list[Tensor]:
        """The logits of the letters. For full attention, pass the story within each prompt."""
        batches = (prompts[start : start + batch] for start in range(0, len(prompts), batch))
        return [row for some in batches for row in self._decode(self._encode(story, some))]

    def _encode(self, story: Tokens, prompts: list[Tokens]) -> list[Tensor]:
        """For each prompt, the states of the story and of itself: (tokens, width)."""
        weights, shared, sizes = self._weights, len(story), list(map(len, prompts))
        bias = weights.position_bias("encoder", shared + max(sizes))
        states = weights.embed([*story, *(token for prompt in prompts for token in prompt)])
        spans = list(zip(accumulate(sizes, initial=shared), sizes, strict=False))
        for block in weights.encoder:
            query, key, value = (part[None] for part in self._project(block, states))
            parts = []
            if story:
                told = (part[:, :, :shared] for part in (query, key, value))
                parts.append(_attend(*told, bias=bias[:, :, :shared, :shared]))
            for start, size in spans:
                own, end = slice(start, start + size), shared + size
                seen = (torch.cat([part[:, :, :shared], part[:, :, own]], 2) for part in (key, value))
                parts.append(_attend(query[:, :, own], *seen, bias=bias[:, :, shared:end, :end]))
            states = states + weights.linear(f"{block}.0.SelfAttention.o", torch.cat(parts))
            states = weights.feed_forward(f"{block}.1", states)
        states = weights.norm("encoder.final_layer_norm", states)
        return [torch.cat([states[:shared], states[start : start + size]]) for start, size in spans]

    def _decode(self, memories: list[Tensor]) -> Tensor:
        """(questions, letters), from one pass over the tokens that lead up to the letter."""
        weights, steps = self._weights, 1 + len(self.lead)
        states = weights.embed([weights.start, *self.lead] * len(memories))
        bias = weights.position_bias("decoder", steps)
        for block in weights.decoder:
            by_question = (
                torch.unflatten(part, 1, (-1, steps)).transpose(0, 1) for part in self._project(block, states)
            )
            states = states + weights.linear(f"{block}.0.SelfAttention.o", _attend(*by_question, bias=bias))
            cross = f"{block}.1.EncDecAttention"
            queries = weights.linear(f"{cross}.q", weights.norm(f"{block}.1.layer_norm", states))
            parts = [
                self._consult(cross, *pair)
                for pair in zip(torch.split(queries, steps), memories, strict=True)
            ]
            states = weights.feed_forward(
                f"{block}.2", states + weights.linear(f"{cross}.o", torch.cat(parts))
            )
        return weights.norm("decoder.final_layer_norm", states[steps - 1 :: steps]) @ self._letter_rows.T

    def _consult(self, cross: str, queries: Tensor, memory: Tensor) -> Tensor:
        """Cross-attention that projects the few queries to meet the memory, not the long memory to them."""
        weights = self._weights
        keys, values = (
            torch.unflatten(weights.weight(f"{cross}.{part}"), 0, (weights.heads, -1)) for part in "kv"
        )
        gathered = ((self._by_head(queries) @ keys) @ memory.T).softmax(2) @ memory @ values.mT
        return gathered.transpose(0, 1).flatten(1)

    def _project(self, block: str, states: Tensor) -> list[Tensor]:
        normed = self._weights.norm(f"{block}.0.layer_norm", states)
        return [
            self._by_head(self._weights.linear(f"{block}.0.SelfAttention.{part}", normed)) for part in "qkv"
        ]

    def _by_head(self, states: Tensor) -> Tensor:
        """(heads, tokens, head width)"""
        return states.view(len(states), self._weights.heads, -1).transpose(0, 1)


def _attend(*query_key_value: Tensor, bias: Tensor) -> Tensor:
    """(tokens, width)"""
    query, key, value = query_key_value
    attended = scaled_dot_product_attention(query, key, value, bias, scale=1.0)
    return attended.transpose(1, 2).flatten(2).flatten(0, 1)
