"""Reading other tools' vectors: word2vec text and binary, GloVe, fastText's .vec, Numberbatch and spaCy."""

import importlib.util
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kee.catalogue import resolve
from kee.embeddings.vector_text import HEADER, NUMBER, Block, check_count, checked_dim, text_blocks
from kee.errors import KeeError
from kee.files import DEFAULT_ENCODING, PathLike, decode, files_below, first_bytes, read_bytes, regular_file
from kee.limits import MAX_TERM_BYTES
from kee.progress import SILENT, Progress
from kee.text import plainly
from kee.vectors import Floats

_CONCEPT = re.compile(r"/c/([a-z-]+)/(.+)")
_NOT_TEXT = re.compile(rb"[\0-\x08]|[\0-\x7f][\x80-\xbf]|[\xc0-\xff][^\x80-\xbf]")  # no UTF-8 holds these


@dataclass(frozen=True, eq=False)
class VectorFile:
    words: list[str]
    """As the file spells them, but `plainly`, with spaces in phrases and without /c/en/."""
    matrix: Floats
    skipped: Counter[str]


def find_vectors(name: PathLike) -> Path:
    """A vector file, or the vocabulary of a spaCy model given as a folder or an installed package."""
    package = not Path(name).exists() and str(name).isidentifier() and importlib.util.find_spec(str(name))
    path = Path(package.origin).parent if package and package.origin else resolve(name)
    if not path.is_dir():
        return regular_file(path)
    for file in files_below(path):
        if file.name == "key2row":
            return file.parent
    raise KeeError(f"{name} is neither a vector file nor a spaCy model with vectors. Name one of those.")


def read_vector_file(
    path: Path, language: str = "en", encoding: str = DEFAULT_ENCODING, progress: Progress = SILENT
) -> VectorFile:
    seen: dict[str, None] = {}
    numbers = bytearray()  # it grows in place, where joining blocks would need twice the memory
    skipped: Counter[str] = Counter()
    with progress.task(f"Reading {path.name}") as advance:
        for words, matrix in _blocks(path, encoding):
            kept = []
            for row, (word, filled) in enumerate(zip(words, np.asarray(matrix.any(axis=1)), strict=True)):
                if word[:3] == "/c/" and (concept := _CONCEPT.fullmatch(word)):
                    if concept[1] != language.lower():
                        skipped[f"not in --language {language}"] += 1
                        continue
                    word = concept[2]
                word = word.replace("_", " ") if word.strip("_") == word else word
                if not filled:
                    skipped["all-zero vector"] += 1
                elif not word.strip(" ") or "\n" in word or "\r" in word or "\t" in word:
                    skipped["white space for a word"] += 1
                elif word in seen:
                    skipped["repeated word"] += 1
                else:
                    seen[word] = None
                    kept.append(row)
            numbers += (matrix if len(kept) == len(words) else matrix[kept]).tobytes()
            advance(len(words))
    if not seen:
        reasons = ", ".join(f"{count:,} skipped as {reason!r}" for reason, count in skipped.items())
        raise KeeError(
            f"{path} holds no vectors ({reasons or 'it is empty'}). Check that it is the right file."
        )
    words = _respelled(seen)
    return VectorFile(words, np.frombuffer(numbers, np.float32).reshape(len(words), -1), skipped)


def _respelled(words: dict[str, None]) -> list[str]:
    """kee looks words up in their plain spelling. Where a file has both, each keeps its own."""
    spellings = list(words)
    for row, word in enumerate(spellings):
        if not word.isascii() and (plain := plainly(word)).strip() and plain not in words:
            spellings[row], words[plain] = plain, None
    return spellings


def _blocks(path: Path, encoding: str) -> Iterator[Block]:
    if path.is_dir():
        return _spacy_blocks(path)
    start = first_bytes(path)
    if header := re.match(HEADER.encode(), start):
        first_row = start[header.end() :].lstrip().partition(b"\n")[0]
        ends_in_number = re.fullmatch(NUMBER.encode(), b"".join(first_row.split()[1:][-1:]))
        if not ends_in_number and _NOT_TEXT.search(start):
            return _binary_blocks(path, header, encoding)
    return text_blocks(path, encoding)


def _binary_blocks(path: Path, header: re.Match[bytes], encoding: str) -> Iterator[Block]:
    promised, dim = int(header[1]), checked_dim(path, int(header[2]))
    record = re.compile(rb"\n?([^ \0]{1,%d}) (.{%d})" % (MAX_TERM_BYTES, 4 * dim), re.DOTALL)
    content, place, rows = b"", header.end(), 0
    for block in read_bytes(path):
        content += block
        names, numbers = [], []
        while found := record.match(content, place):
            names.append(found[1])
            numbers.append(found[2])
            place = found.end()
        content, place = content[place:], 0
        matrix = np.frombuffer(b"".join(numbers), "<f4").reshape(-1, dim)
        for row in np.flatnonzero(~np.isfinite(matrix).all(axis=1)):
            raise KeeError(f"{path}, vector {rows + row + 1:,} holds NaN or infinity. Export the file again.")
        words = "".join(decode([b" ".join([b"", *names])], path, encoding)).split(" ")[1:]
        if len(words) != len(names):
            raise KeeError(f"The words of {path} are not in {encoding}. Name another --encoding.")
        yield words, matrix
        rows += len(names)
        if len(content) > MAX_TERM_BYTES + 4 * dim + 2:
            break
    if content.strip():
        raise KeeError(
            f"{path}, vector {rows + 1:,} is cut short, or is not of the header's {dim} dimensions. "
            "Get a whole copy of the file."
        )
    check_count(path, promised, rows)


def _spacy_blocks(folder: Path) -> Iterator[Block]:
    try:
        from spacy.vocab import Vocab
    except ImportError:
        raise KeeError(f"Reading {folder} needs spaCy. Install it with `pip install spacy`.") from None
    try:
        vocabulary = Vocab().from_disk(folder, exclude=["lookups"])
        keys = sorted(vocabulary.vectors.key2row.items(), key=lambda entry: entry[1])
        words = [vocabulary.strings[key] for key, _ in keys]
        matrix = np.asarray(vocabulary.vectors.data, np.float32)[[row for _, row in keys]]
    except (OSError, EOFError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise KeeError(f"The spaCy model in {folder} is damaged ({error}). Install it again.") from None
    if not np.isfinite(matrix).all():
        raise KeeError(f"The vectors in {folder} hold NaN or infinity. Install the model again.")
    yield words, matrix
