"""T5's forward pass, arranged so that a story is encoded once for all its questions.

In a first reading the story's tokens see only the story, and a question's see the story and themselves.
A close call is read again with full attention. The tokens of all questions pass each linear layer
together, with no padding; attention is computed for one question at a time.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from kee.solvers.lm_reader.scorer import Question, Scorer, Tokens

CLOSE_CALL = 1.0
"""In logits, between the best two options. Chosen on MCScript's dev set."""
_FIRST_READINGS, _SECOND_READINGS = 32, 4


class T5Scorer(Scorer):
    def __init__(self, model: Any, tokeniser: Any) -> None:
        super().__init__(model, tokeniser)
        self._heads = model.config.num_heads
        if model.config.dense_act_fn == "gelu_new":  # the same function in one kernel, not eight
            for block in (*model.encoder.block, *model.decoder.block):
                block.layer[-1].DenseReluDense.act = torch.nn.GELU("tanh")

    def score(self, passage: str, questions: Sequence[Question]) -> list[Tensor]:
        story, prompts = self.tokens(passage), [self.tokens(q.prompt(), whole=True) for q in questions]
        first = self.read(story, prompts, _FIRST_READINGS)
        logits = [row[: len(question.options)] for row, question in zip(first, questions, strict=True)]
        close = [i for i, row in enumerate(logits) if -row.topk(2).values.diff() < CLOSE_CALL]
        for i, row in zip(
            close, self.read([], [story + prompts[i] for i in close], _SECOND_READINGS), strict=True
        ):
            logits[i] = row[: len(logits[i])]
        return logits

    @torch.inference_mode()
    def read(self, story: Tokens, prompts: list[Tokens], batch: int) -> list[Tensor]:
        """The logits of the letters. For full attention, pass the story within each prompt."""
        batches = (prompts[start : start + batch] for start in range(0, len(prompts), batch))
        return [row for some in batches for row in self._decode(self._encode(story, some))]

    def _encode(self, story: Tokens, prompts: list[Tokens]) -> list[Tensor]:
        """For each prompt, the states of the story and of itself: (tokens, width)."""
        encoder, shared, sizes = self.model.encoder, len(story), list(map(len, prompts))
        longest = shared + max(sizes)
        bias = encoder.block[0].layer[0].SelfAttention.compute_bias(longest, longest).contiguous()
        states = self._embed([*story, *(token for prompt in prompts for token in prompt)])
        spans = list(zip(accumulate(sizes, initial=shared), sizes, strict=False))
        for block in encoder.block:
            layer, feed_forward = block.layer
            query, key, value = (part[None] for part in self._project(layer, states))
            parts = []
            if story:
                told = (part[:, :, :shared] for part in (query, key, value))
                parts.append(_attend(*told, bias=bias[:, :, :shared, :shared]))
            for start, size in spans:
                own, end = slice(start, start + size), shared + size
                seen = (torch.cat([part[:, :, :shared], part[:, :, own]], 2) for part in (key, value))
                parts.append(_attend(query[:, :, own], *seen, bias=bias[:, :, shared:end, :end]))
            states = feed_forward(states + layer.SelfAttention.o(torch.cat(parts)))
        states = encoder.final_layer_norm(states)
        return [torch.cat([states[:shared], states[start : start + size]]) for start, size in spans]

    def _decode(self, memories: list[Tensor]) -> Tensor:
        """(questions, letters), from one pass over the tokens that lead up to the letter."""
        config, decoder, steps = self.model.config, self.model.decoder, 1 + len(self.lead)
        states = self._embed([config.decoder_start_token_id, *self.lead] * len(memories))
        bias = decoder.block[0].layer[0].SelfAttention.compute_bias(steps, steps)
        bias = bias + torch.full_like(bias, -torch.inf).triu(1)
        for block in decoder.block:
            own, cross, feed_forward = block.layer
            by_question = (
                torch.unflatten(part, 1, (-1, steps)).transpose(0, 1) for part in self._project(own, states)
            )
            states = states + own.SelfAttention.o(_attend(*by_question, bias=bias))
            attention = cross.EncDecAttention
            queries = attention.q(cross.layer_norm(states)).split(steps)
            parts = [self._consult(attention, *pair) for pair in zip(queries, memories, strict=True)]
            states = feed_forward(states + attention.o(torch.cat(parts)))
        states = decoder.final_layer_norm(states[steps - 1 :: steps])
        scale = config.d_model**-0.5 if config.scale_decoder_outputs else 1
        logits: Tensor = states @ self.model.lm_head.weight[self.letters].T * scale
        return logits

    def _consult(self, attention: Any, queries: Tensor, memory: Tensor) -> Tensor:
        """Cross-attention that projects the few queries to meet the memory, not the long memory to them."""
        keys, values = (part.weight.unflatten(0, (self._heads, -1)) for part in (attention.k, attention.v))
        gathered: Tensor = ((self._by_head(queries) @ keys) @ memory.T).softmax(2) @ memory @ values.mT
        return gathered.transpose(0, 1).flatten(1)

    def _project(self, layer: Any, states: Tensor) -> list[Tensor]:
        attention, normed = layer.SelfAttention, layer.layer_norm(states)
        return [self._by_head(linear(normed)) for linear in (attention.q, attention.k, attention.v)]

    def _by_head(self, states: Tensor) -> Tensor:
        """(heads, tokens, head width)"""
        return states.view(len(states), self._heads, -1).transpose(0, 1)

    def _embed(self, tokens: Tokens) -> Any:
        return self.model.shared(torch.tensor(tokens, device=self.model.device))


def _attend(*query_key_value: Tensor, bias: Tensor) -> Tensor:
    """(tokens, width)"""
    query, key, value = query_key_value
    attended = scaled_dot_product_attention(query, key, value, bias, scale=1.0)
    return attended.transpose(1, 2).flatten(2).flatten(0, 1)
