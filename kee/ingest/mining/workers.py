"""Parsing on every core."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator

from kee.ingest.mining.extraction import Extraction, mine_sentences
from kee.processes import spread

Mined = tuple[int, list[Extraction], Counter[str]]


def mine_batches(batches: Iterable[tuple[int, list[str]]], processes: int) -> Iterator[Mined]:
    died = "A parsing process died, perhaps for want of memory. Run again with fewer --threads."
    return spread(_mine_batch, batches, processes, on_death=died, prepare=_keep_torch_out)


def _mine_batch(batch: int, sentences: list[str]) -> Mined:
    return batch, *mine_sentences(sentences)


def _keep_torch_out() -> None:
    """spaCy imports torch where it can, which costs seconds and memory for nothing."""
    sys.modules["torch"] = None  # type: ignore[assignment]
