"""A model: words, their vectors, and the record of how they were made."""

import difflib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kee.errors import KeeError
from kee.records import load_arrays, save_arrays
from kee.text import normalise

Floats = NDArray[np.float32]

_SHORTEST = np.float32(1e-12)
_SUGGESTED_WORDS = 20_000


def row_lengths(matrix: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("...i,...i", matrix, matrix)))


def unit_rows(matrix: Floats) -> Floats:
    return np.asarray(matrix / np.maximum(row_lengths(matrix)[..., None], _SHORTEST))


def make_unit(matrix: Floats) -> Floats:
    """`unit_rows` in place, since a new large array costs more than the division."""
    matrix /= np.maximum(row_lengths(matrix)[..., None], _SHORTEST)
    return matrix


def pack_words(words: list[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(words).encode(), np.uint8)


def unpack_words(packed: NDArray[np.uint8]) -> list[str]:
    return packed.tobytes().decode().split("\n")


@dataclass(frozen=True, eq=False)
class Vectors:
    words: list[str]
    """Commonest first; phrases are spelled with spaces."""
    matrix: Floats
    """(words, dim)"""
    counts: NDArray[np.int64]
    """Occurrences of each word in the corpus; zeros where there was no corpus."""
    record: dict[str, Any] = field(default_factory=dict)
    """Settings, input hashes and timings. "corpus" lists each training file's "path" and "sha256"."""
    extras: dict[str, NDArray[Any]] = field(default_factory=dict)
    """Further arrays that are stored, and replaced, together with the vectors."""

    @cached_property
    def index(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    @cached_property
    def unit(self) -> Floats:
        return unit_rows(self.matrix)

    @cached_property
    def _lengths(self) -> Floats:
        return np.maximum(row_lengths(self.matrix), _SHORTEST)

    @property
    def cased(self) -> bool:
        return bool(self.record.get("settings", {}).get("cased"))

    @property
    def fingerprint(self) -> str:
        """Tells loaded vectors from any others."""
        return str(self.record["arrays"])

    def find(self, word: str) -> int | None:
        """The row of a word as a person typed it: as written, else in lower case."""
        row = self.index.get(normalise(word, cased=True))
        return self.index.get(normalise(word)) if row is None else row

    def row(self, word: str) -> int:
        row = self.find(word)
        if row is None:
            close = difflib.get_close_matches(normalise(word), self.words[:_SUGGESTED_WORDS], 1, 0.8)
            hint = f" (it has {close[0]!r})" if close else ""
            raise KeeError(f"{word!r} is not in the model{hint}. Check the spelling, or lower --min-count.")
        return row

    def cosine(self, first: str, second: str) -> float:
        one, other = unit_rows(self.matrix[[self.row(first), self.row(second)]])
        return float(one @ other)

    def neighbours(self, word: str, top: int) -> list[tuple[str, float]]:
        row = self.row(word)
        cosines = self.matrix @ unit_rows(self.matrix[row]) / self._lengths
        cosines[row], top = -np.inf, min(top, len(cosines) - 1)
        near = np.flatnonzero(cosines >= np.partition(cosines, -top)[-top])
        nearest = near[np.argsort(-cosines[near], kind="stable")[:top]]
        return [(self.words[other], float(cosines[other])) for other in nearest]

    def save(self, path: Path) -> None:
        arrays: dict[str, NDArray[Any]] = {
            "words": pack_words(self.words),
            "vectors": self.matrix,
            "counts": self.counts,
        }
        save_arrays(path, {**self.extras, **arrays}, self.record)

    @classmethod
    def load(cls, path: Path) -> "Vectors":
        arrays, record = load_arrays(path, "Train the model again.")
        return cls(
            unpack_words(arrays.pop("words")), arrays.pop("vectors"), arrays.pop("counts"), record, arrays
        )
