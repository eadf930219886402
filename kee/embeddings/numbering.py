"""Text to token numbers, quickly: Arrow finds a block's distinct chunks, and only those are tokenised."""

import string
from collections import defaultdict, deque
from collections.abc import Collection, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import count

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kee.embeddings.lanes import kernel
from kee.embeddings.skipgram import Ints
from kee.embeddings.token_cache import LINE_END
from kee.text import tokenise

_LINE_END_CHUNK = "\0"
_MAX_SPLITTERS = 4

Chunks = tuple[list[str], Ints]
"""A block's distinct chunks, and the block as indexes into them."""


class Numbering:
    """Numbers words as they first appear, and joins each of `phrases` into one token."""

    def __init__(self, cased: bool, phrases: Collection[str]) -> None:
        self._cased = cased
        self._numbers: dict[str, int] = defaultdict(count(LINE_END).__next__)
        self._numbers[_LINE_END_CHUNK]
        self._last = LINE_END
        self._phrases: dict[tuple[int, ...], int] = {}
        for phrase in sorted(phrases):
            parts = tokenise(phrase, cased)
            for spelling in (parts, [parts[0].capitalize(), *parts[1:]]) if len(parts) > 1 else ():
                self._phrases[tuple(self._numbers[part] for part in spelling)] = self._numbers[phrase]

    @property
    def words(self) -> list[str]:
        return list(self._numbers)

    def number(self, blocks: Iterator[str], threads: int) -> Iterator[Ints]:
        for chunks, order in _split_ahead(blocks, self._cased, min(threads, _MAX_SPLITTERS)):
            tokens = _expand(order, *self._number_chunks(chunks), self._last)
            if len(tokens):
                self._last = tokens[-1]
                yield self._join_phrases(tokens) if self._phrases else tokens

    def _number_chunks(self, chunks: list[str]) -> tuple[Ints, Ints, Ints]:
        """Each chunk's start in a list of numbers, its length there, and that list."""
        numbers = [self._numbers.get(chunk, -1) for chunk in chunks]
        starts, lengths = np.arange(len(chunks), dtype=np.int32), np.ones(len(chunks), np.int32)
        new = np.flatnonzero(np.array(numbers) < 0)
        new_words = [tokenise(chunks[chunk], self._cased) for chunk in new.tolist()]
        numbers += [self._numbers[word] for words in new_words for word in words]
        lengths[new] = [len(words) for words in new_words]
        starts[new] = len(chunks) + np.cumsum(lengths[new]) - lengths[new]
        return starts, lengths, np.array(numbers, np.int32)

    def _join_phrases(self, tokens: Ints) -> Ints:
        """Left to right, the longest phrase first."""
        openings = np.array([phrase[:2] for phrase in self._phrases], np.int64)
        starts = np.flatnonzero(np.isin(tokens[:-1], openings[:, 0], kind="table"))
        pairs = tokens[starts].astype(np.int64) << 32 | tokens[starts + 1]
        longest = max(map(len, self._phrases))
        kept = np.ones(len(tokens), np.bool_)
        for start in starts[np.isin(pairs, openings[:, 0] << 32 | openings[:, 1])].tolist():
            ahead = tuple(tokens[start : start + longest].tolist()) if kept[start] else ()
            for length in range(len(ahead), 1, -1):
                if ahead[:length] in self._phrases:
                    tokens[start] = self._phrases[ahead[:length]]
                    kept[start + 1 : start + length] = False
                    break
        return tokens[kept]


def _split_ahead(blocks: Iterator[str], cased: bool, threads: int) -> Iterator[Chunks]:
    """Decompressing and splitting release the interpreter lock, so they run a few blocks ahead."""
    with ThreadPoolExecutor(1) as reader, ThreadPoolExecutor(threads) as splitters:

        def begin() -> Future[Chunks | None]:
            block = reader.submit(next, blocks, None)
            return splitters.submit(lambda: None if (text := block.result()) is None else _split(text, cased))

        pending = deque(begin() for _ in range(threads + 2))
        while chunks := pending.popleft().result():
            pending.append(begin())
            yield chunks


def _split(block: str, cased: bool) -> Chunks:
    marked = pa.array([block.encode().replace(b"\n", f" {_LINE_END_CHUNK} ".encode())]).view(pa.string())
    raw = pc.ascii_split_whitespace(marked).values.dictionary_encode()
    # No token starts or ends with punctuation; without it, most chunks are words already known.
    bare = pc.utf8_trim(raw.dictionary, string.punctuation + "“”‘’")
    distinct = (bare if cased else pc.ascii_lower(bare)).dictionary_encode()
    return distinct.dictionary.to_pylist(), distinct.indices.take(raw.indices).to_numpy()


@kernel
def _expand(order: Ints, starts: Ints, lengths: Ints, numbers: Ints, last: int) -> NDArray[np.int32]:
    """Line ends never repeat, so that empty lines and CRLF change nothing."""
    size = 0
    for chunk in order:
        size += lengths[chunk]
    tokens = np.empty(size, np.int32)
    size = 0
    for chunk in order:
        for at in range(starts[chunk], starts[chunk] + lengths[chunk]):
            tokens[size] = numbers[at]
            size += numbers[at] != LINE_END or last != LINE_END
            last = numbers[at]
    return tokens[:size]
