"""A corpus tokenised once: 32-bit token numbers in a memory-mapped file, rebuilt when stale or damaged."""

import hashlib
import json
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from isal.isal_zlib import crc32
from numpy.typing import NDArray

from kee.corpus import read_corpus
from kee.errors import KeeError
from kee.files import file_hash
from kee.progress import Progress
from kee.records import load_arrays, save_arrays
from kee.settings import TrainSettings
from kee.storage import locked, remove, replacing
from kee.text import TOKENISER_VERSION
from kee.vectors import pack_words, unpack_words

LINE_END = 0
CACHES_KEPT = 4


@dataclass(frozen=True, eq=False)
class TokenCache:
    tokens: NDArray[np.int32]
    words: list[str]
    """By token number; the first stands for LINE_END and has a count of 0."""
    counts: NDArray[np.int64]
    sources: list[dict[str, str]]
    key: str
    """Changes whenever the tokens would."""


def open_token_cache(
    root: Path, files: Sequence[Path], settings: TrainSettings, phrases: Collection[str], progress: Progress
) -> TokenCache:
    sources = [{"path": str(file.absolute()), "sha256": file_hash(file)} for file in files]
    hashes = [source["sha256"] for source in sources]
    inputs = [TOKENISER_VERSION, hashes, settings.cased, settings.encoding, sorted(phrases)]
    key = hashlib.sha256(json.dumps(inputs).encode()).hexdigest()
    folder = root / key[:16]
    with locked(root, progress):
        with suppress(KeeError, OSError, ValueError):
            return _load(folder, sources, key)
        if folder.exists():
            progress.note("The token cache is incomplete or damaged, so it is being rebuilt.")
            remove(folder)
        try:
            _build(folder, files, settings, phrases, progress)
        except BaseException:
            remove(folder)
            raise
        for old in sorted(root.glob("[0-9a-f]" * 16), key=lambda cache: -cache.stat().st_mtime)[CACHES_KEPT:]:
            remove(old)
        return _load(folder, sources, key)


def _load(folder: Path, sources: list[dict[str, str]], key: str) -> TokenCache:
    arrays, record = load_arrays(folder / "words.json", "Train again.")
    tokens = np.asarray(np.memmap(folder / "tokens.i32", np.int32, "r"))
    # The kernels trust every token number, so one flipped bit must not reach them.
    if crc32(tokens.data) != record.get("crc32"):
        raise KeeError(f"{folder} is damaged. Train again.")
    folder.touch()
    return TokenCache(tokens, unpack_words(arrays["words"]), arrays["counts"], sources, key)


def _build(
    folder: Path, files: Sequence[Path], settings: TrainSettings, phrases: Collection[str], progress: Progress
) -> None:
    from kee.embeddings.numbering import Numbering

    numbering = Numbering(settings.cased, phrases)
    counts, checksum = np.zeros(1, np.int64), 0
    with replacing(folder / "tokens.i32") as draft, draft.open("wb") as stream:
        for tokens in numbering.number(read_corpus(files, settings.encoding, progress)):
            stream.write(tokens.data)
            checksum = crc32(tokens.data, checksum)
            seen = np.bincount(tokens, minlength=len(counts))
            seen[: len(counts)] += counts
            counts = seen
    if not counts.any():
        raise KeeError(f"The corpus ({files[0]}) holds no words. Name a file of text.")
    words = numbering.words
    counts = np.pad(counts, (0, len(words) - len(counts)))
    counts[LINE_END] = 0
    save_arrays(folder / "words.json", {"words": pack_words(words), "counts": counts}, {"crc32": checksum})
