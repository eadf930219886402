"""Reading other tools' vectors: word2vec text and binary, GloVe, fastText's .vec, Numberbatch and spaCy."""

import importlib.util
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, takewhile
from pathlib import Path
from statistics import mode

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kee.catalogue import resolve
from kee.errors import KeeError
from kee.files import BLOCK_BYTES, DEFAULT_ENCODING, PathLike, read_bytes, reading, stream_text
from kee.progress import SILENT, Progress
from kee.vectors import Floats

MAX_DIM = 16_384
_HEADER = r"[ \t]*(\d{1,12})[ \t]+(\d{1,12})\s*?\n"
_NUMBER = r"[-+]?(?:(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?|(?i:nan|inf|infinity))"
_CONCEPT = re.compile(r"/c/([a-z-]+)/(.+)")
_FASTTEXT_MODEL = b"\xba\x16\x4f\x2f"

Block = tuple[list[str], Floats]


@dataclass(frozen=True, eq=False)
class VectorFile:
    words: list[str]
    """As the file spells them, but with spaces in phrases and without /c/en/."""
    matrix: Floats
    skipped: Counter[str]


def find_vectors(name: PathLike) -> Path:
    """A vector file, or the vocabulary of a spaCy model given as a folder or an installed package."""
    package = not Path(name).exists() and str(name).isidentifier() and importlib.util.find_spec(str(name))
    path = Path(package.origin).parent if package and package.origin else resolve(name)
    if path.is_file():
        return path
    for table in sorted(path.rglob("key2row")):
        return table.parent
    raise KeeError(f"{name} is neither a vector file nor a spaCy model with vectors. Name one of those.")


def read_vector_file(
    path: Path, language: str = "en", encoding: str = DEFAULT_ENCODING, progress: Progress = SILENT
) -> VectorFile:
    seen: dict[str, None] = {}
    parts: list[Floats] = []
    skipped: Counter[str] = Counter()
    with progress.task(f"Reading {path.name}") as advance:
        for words, matrix in _blocks(path, encoding):
            kept = []
            for row, (word, filled) in enumerate(zip(words, np.asarray(matrix.any(axis=1)), strict=True)):
                if word[:3] == "/c/" and (concept := _CONCEPT.fullmatch(word)):
                    if concept[1] != language:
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
            parts.append(matrix if len(kept) == len(words) else matrix[kept])
            advance(len(words))
    if not seen:
        reasons = ", ".join(f"{count:,} skipped as {reason!r}" for reason, count in skipped.items())
        raise KeeError(
            f"{path} holds no vectors ({reasons or 'it is empty'}). Check that it is the right file."
        )
    return VectorFile(list(seen), np.concatenate(parts), skipped)


def _blocks(path: Path, encoding: str) -> Iterator[Block]:
    if path.is_dir():
        return _spacy_blocks(path)
    with closing(read_bytes(path, 1 << 16)) as blocks:
        start = next(blocks, b"")
    if start.startswith((_FASTTEXT_MODEL, b"\x80", b"PK\x03\x04")):
        raise KeeError(f"{path} is a saved model or an archive. Name a .vec, GloVe or word2vec file.")
    if header := re.match(_HEADER.encode(), start):
        first_row = start[header.end() :].partition(b"\n")[0]
        ends_in_number = re.fullmatch(_NUMBER.encode(), b"".join(first_row.split()[1:][-1:]))
        if not ends_in_number and re.search("[\0-\b\ufffd]", start.decode(errors="replace")):
            return _binary_blocks(path, header, encoding)
    return _text_blocks(path, encoding)


def _text_blocks(path: Path, encoding: str) -> Iterator[Block]:
    promised, dim, rows, line = None, 0, 0, 1
    for text in _whole_lines(path, encoding):
        if line == 1 and (header := re.match(rf"\s*?{_HEADER}", text)):
            promised, dim = int(header[1]), _checked_dim(path, int(header[2]))
            text = "\n" * header[0].count("\n") + text[header.end() :]
        lines = pc.ascii_rtrim_whitespace(pa.array(text.split("\n")))
        filled = pc.not_equal(lines, "")
        numbers = line + np.flatnonzero(np.asarray(filled))
        line += len(lines) - 1
        if len(lines := lines.filter(filled)):
            dim = dim or _checked_dim(path, mode(map(_trailing_numbers, lines[:25].to_pylist())))
            try:
                yield _parse(lines, dim)
            except ValueError:
                raise _first_fault(path, lines, numbers.tolist(), dim, promised is not None) from None
            rows += len(lines)
    _check_count(path, promised, rows)


def _whole_lines(path: Path, encoding: str) -> Iterator[str]:
    """Blocks that end at a line feed, with one space between fields."""
    rest = ""
    for block in chain(stream_text(path, encoding), "\n"):
        text = rest + block
        if "\r" in text:  # a carriage return that ends the block may be half of a pair
            text = re.sub(r"\r\n|\r(?!\Z)", "\n", text)
        text, end, rest = text.rpartition("\n")
        if len(rest) > BLOCK_BYTES:
            raise KeeError(f"{path} has a line too long to be a vector. Name a file with one word a line.")
        text = text.replace("\t", " ")
        yield (re.sub("  +", " ", text) if "  " in text else text) + end


def _parse(lines: pa.Array, dim: int) -> Block:
    """Fields are counted from the right, because a word may hold spaces."""
    fields = pc.split_pattern(lines, " ", max_splits=dim, reverse=True)
    words, cells = pc.list_element(fields, 0), pc.list_slice(fields, 1).flatten()
    if len(cells) != len(lines) * dim or pc.any(pc.match_substring_regex(words, f" {_NUMBER}$")).as_py():
        raise ValueError
    try:
        numbers = cells.cast(pa.float32())
    except pa.ArrowInvalid:
        numbers = pc.replace_substring(cells, ",", ".").cast(pa.float32())
    matrix = numbers.to_numpy().reshape(-1, dim)
    if not np.isfinite(matrix).all():
        raise ValueError
    return words.to_pylist(), matrix


def _first_fault(path: Path, lines: pa.Array, numbers: list[int], dim: int, headed: bool) -> KeeError:
    for row, line in enumerate(numbers):
        try:
            _parse(lines[row : row + 1], dim)
        except ValueError:
            text = lines[row].as_py()
            found = _trailing_numbers(text)
            odd = [cell for cell in text.split(" ")[1:][-dim:] if not re.fullmatch(_NUMBER, cell)]
            if odd and found < dim:
                fault = f"{odd[-1][:40]!r} is not a number"
            elif found != dim:
                fault = (
                    f"it has {found} numbers, but {'the header says' if headed else 'other rows have'} {dim}"
                )
            else:
                fault = "the vector holds NaN or infinity"
            return KeeError(f"{path}, line {line:,}: {fault}. Mend or remove the row.")
    raise AssertionError("A block was refused though each of its rows was read")


def _trailing_numbers(line: str) -> int:
    return len(list(takewhile(re.compile(_NUMBER).fullmatch, reversed(line.split(" ")[1:]))))


def _binary_blocks(path: Path, header: re.Match[bytes], encoding: str) -> Iterator[Block]:
    promised, dim = int(header[1]), _checked_dim(path, int(header[2]))
    record = re.compile(rb"\n?([^ \0]{1,1000}) (.{%d})" % (4 * dim), re.DOTALL)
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
        with reading(path):
            words = [name.decode(encoding) for name in names]
        yield words, matrix
        rows += len(names)
        if len(content) > BLOCK_BYTES:
            break
    if content.strip():
        raise KeeError(
            f"{path}, vector {rows + 1:,} is cut short, or is not of the header's {dim} dimensions. "
            "Get a whole copy of the file."
        )
    _check_count(path, promised, rows)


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
    except (OSError, EOFError, ValueError, LookupError) as error:
        raise KeeError(f"The spaCy model in {folder} is damaged ({error}). Install it again.") from None
    if not np.isfinite(matrix).all():
        raise KeeError(f"The vectors in {folder} hold NaN or infinity. Install the model again.")
    yield words, matrix


def _checked_dim(path: Path, dim: int) -> int:
    if not 1 <= dim <= MAX_DIM:
        raise KeeError(
            f"{path} has {dim:,} numbers to a word. Name a file of vectors with 1 to {MAX_DIM:,} dimensions, "
            "each row a word and its numbers, parted by spaces."
        )
    return dim


def _check_count(path: Path, promised: int | None, rows: int) -> None:
    if promised not in (None, rows):
        raise KeeError(
            f"{path}, line 1: the header says {promised:,} words, but {rows:,} follow. "
            "Get a whole copy of the file, or correct the header."
        )
