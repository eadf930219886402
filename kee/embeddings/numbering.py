"""Text to token numbers, quickly: each distinct chunk of text is tokenised only once."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import numpy as np
from numpy.typing import NDArray

from kee.embeddings.chunks import ChunkTable
from kee.embeddings.lanes import kernel
from kee.embeddings.skipgram import Ints
from kee.embeddings.token_cache import LINE_END
from kee.limits import MAX_WORD_CHARACTERS
from kee.text import tokenise


class Numbering:
    """Numbers words as they first appear, and joins each of `phrases` into one token."""

    def __init__(self, cased: bool, phrases: Collection[str]) -> None:
        self._cased = cased
        self._numbers: dict[str, int] = defaultdict(count(LINE_END).__next__)
        self._numbers["\0"]
        self._forget_chunks()
        self._last = LINE_END
        self._phrases: dict[tuple[int, ...], int] = {}
        for phrase in sorted(phrases):
            parts = tokenise(phrase, cased)
            for spelling in (parts, [parts[0].capitalize(), *parts[1:]]) if len(parts) > 1 else ():
                self._phrases[tuple(self._numbers[part] for part in spelling)] = self._numbers[phrase]

    @property
    def words(self) -> list[str]:
        return list(self._numbers)

    def number(self, blocks: Iterator[str]) -> Iterator[Ints]:
        for text in _read_ahead(blocks):
            while text:
                order, new_chunks, text = self._chunks.read(text)
                self._learn(new_chunks)
                tokens = _expand(order, self._chunk_starts, self._chunk_tokens, self._last)
                if not self._chunks.room:
                    self._forget_chunks()
                if len(tokens):
                    self._last = tokens[-1]
                    yield self._join_phrases(tokens) if self._phrases else tokens

    def _forget_chunks(self) -> None:
        """Only the first chunk, which ends a line, stays known."""
        self._chunks = ChunkTable(self._cased)
        self._chunk_starts, self._chunk_tokens = np.array([0, 1]), np.array([LINE_END], np.int32)

    def _learn(self, chunks: list[str]) -> None:
        tokens, ends = [], []
        for chunk in chunks:
            words = tokenise(chunk, self._cased)
            tokens += [self._numbers[word] for word in words if len(word) <= MAX_WORD_CHARACTERS]
            ends.append(len(self._chunk_tokens) + len(tokens))
        self._chunk_starts = np.append(self._chunk_starts, np.array(ends, np.int64))
        self._chunk_tokens = np.append(self._chunk_tokens, np.array(tokens, np.int32))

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


def _read_ahead(blocks: Iterator[str]) -> Iterator[bytes]:
    """Decompressing releases the interpreter lock, so it runs a block ahead."""
    with ThreadPoolExecutor(1) as reader:
        ahead = reader.submit(next, blocks, None)
        while (block := ahead.result()) is not None:
            ahead = reader.submit(next, blocks, None)
            yield block.encode()


@kernel
def _expand(order: Ints, starts: NDArray[np.int64], numbers: Ints, last: int) -> NDArray[np.int32]:
    """Line ends never repeat, so that empty lines and CRLF change nothing."""
    size = 0
    for chunk in order:
        size += starts[chunk + 1] - starts[chunk]
    tokens = np.empty(size, np.int32)
    size = 0
    for chunk in order:
        for at in range(starts[chunk], starts[chunk + 1]):
            tokens[size] = numbers[at]
            size += numbers[at] != LINE_END or last != LINE_END
            last = numbers[at]
    return tokens[:size]
