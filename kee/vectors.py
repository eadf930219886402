"""A model: words, their vectors, and the record of how they were made."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kee.errors import KeeError
from kee.storage import load_arrays, save_arrays
from kee.text import normalise

Floats = NDArray[np.float32]


def row_lengths(matrix: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("...i,...i", matrix, matrix)))


def unit_rows(matrix: Floats) -> Floats:
    return np.asarray(matrix / np.maximum(row_lengths(matrix)[..., None], np.float32(1e-12)))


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
        return {word: row for row, word in enumerate(self.words)}

    @cached_property
    def unit(self) -> Floats:
        return unit_rows(self.matrix)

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
            raise KeeError(f"{word!r} is not in the model. Check the spelling, or lower --min-count.")
        return row

    def cosine(self, first: str, second: str) -> float:
        one, other = unit_rows(self.matrix[[self.row(first), self.row(second)]])
        return float(one @ other)

    def neighbours(self, word: str, top: int) -> list[tuple[str, float]]:
        row = self.row(word)
        cosines = self.unit @ self.unit[row]
        nearest = [other for other in np.argsort(-cosines, kind="stable")[: top + 1] if other != row]
        return [(self.words[other], float(cosines[other])) for other in nearest[:top]]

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
