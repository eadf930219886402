"""Cuts UTF-8 text into chunks that no token crosses, and remembers which it has seen.

A chunk ends at white space and at ASCII punctuation, unless that stands alone between two letters.
Most chunks are one word, and most have been seen before, so few need the tokeniser.
"""

import numpy as np
from numpy.typing import NDArray

from kee.embeddings.lanes import inlined, kernel
from kee.embeddings.skipgram import Ints

LINE_END_CHUNK = 0
_SLOTS = 1 << 22
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_LINE_FEED, _SPACE = b"\n "

Bytes = NDArray[np.uint8]


class ChunkTable:
    """Numbers chunks from 1. It holds a fixed amount, so its owner starts a new one when it is full."""

    def __init__(self, cased: bool) -> None:
        self._known = 1
        self._slots = np.zeros((_SLOTS, 3), np.uint64)
        letters = bytes(byte if byte > 127 or chr(byte).isalnum() else 0 for byte in range(256))
        self._letters = np.frombuffer(letters if cased else letters.lower(), np.uint8)

    @property
    def room(self) -> int:
        return len(self._slots) // 2 - self._known

    def read(self, text: bytes) -> tuple[Ints, list[str], bytes]:
        """The text as chunk numbers, the chunks that were new, and what there was no room for."""
        data = np.frombuffer(text + b"  ", np.uint8)
        order, spans = np.empty(len(data), np.int32), np.empty((self.room, 2), np.int64)
        length, new, done = _find_chunks(data, self._letters, self._slots, self._known, order, spans)
        self._known += new
        return (
            order[:length],
            [text[start:stop].decode() for start, stop in spans[:new].tolist()],
            text[done:],
        )


@inlined
def _slot_of(slots: NDArray[np.uint64], digest: np.uint64, ending: np.uint64) -> np.uint64:
    """A chunk is told by its last 8 bytes together with a 64-bit hash of them all."""
    mask = np.uint64(len(slots) - 1)
    slot = digest >> np.uint64(40) & mask
    while (slots[slot, 0] != digest or slots[slot, 1] != ending) and slots[slot, 2]:
        slot = (slot + np.uint64(1)) & mask
    return slot


@kernel
def _find_chunks(
    data: Bytes, letters: Bytes, slots: NDArray[np.uint64], known: int, order: Ints, spans: NDArray[np.int64]
) -> tuple[int, int, int]:
    """`letters` maps a byte to its letter or 0. Returns how far it came in `order`, `spans` and `data`."""
    one = np.uint64(1)
    at = length = new = np.uint64(0)
    while at < np.uint64(len(data) - 2) and new < np.uint64(len(spans)):
        letter = letters[data[at]]
        if not letter:
            order[length] = LINE_END_CHUNK
            length += np.uint64(data[at] == _LINE_FEED)
            at += one
            continue
        start, digest, ending = at, np.uint64(0), np.uint64(0)
        while letter:
            ending = ending << np.uint64(8) | np.uint64(letter)
            digest = (digest ^ digest >> np.uint64(29) ^ ending) * _MULTIPLIER
            at += one
            letter = letters[data[at]]
            if not letter and data[at] > _SPACE and letters[data[at + one]]:
                letter = data[at]
        slot = _slot_of(slots, digest, ending)
        if not slots[slot, 2]:
            slots[slot, 0], slots[slot, 1], slots[slot, 2] = digest, ending, np.uint64(known) + new
            spans[new, 0], spans[new, 1] = start, at
            new += one
        order[length] = slots[slot, 2]
        length += one
    return int(np.int64(length)), int(np.int64(new)), int(np.int64(at))
