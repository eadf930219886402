"""Vectors as text: a word and its numbers on each line, parted by white space or as a spreadsheet would."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, takewhile
from pathlib import Path
from statistics import mode

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from kee.errors import KeeError
from kee.file_kinds import refuse_web_page
from kee.files import whole_lines
from kee.limits import MAX_DIM, MAX_VECTOR_CHARACTERS
from kee.vectors import Floats

HEADER = r"[ \t]*(\d{1,12})[ \t]+(\d{1,12})[ \t\r]*\n"
NUMBER = r"[-+]?(?:(?:\d+(?:\.\d*|,\d+)?|[.,]\d+)(?:[eE][-+]?\d+)?|(?i:nan|inf|infinity))"
_IS_NUMBER = re.compile(NUMBER, re.ASCII).fullmatch
_MARKS = (" ", "\t", ";", "|", ",")  # in order of trust; with any but the first, cells may be quoted
_BLANKS = re.compile(r"[ \t]+")
_SAMPLE_LINES = 50

Block = tuple[list[str], Floats]


def text_blocks(path: Path, encoding: str) -> Iterator[Block]:
    texts = whole_lines(path, encoding, MAX_VECTOR_CHARACTERS)
    if not (first := next(texts, "")):
        return
    refuse_web_page(path, first)
    top = "\n".join(first.split("\n", _SAMPLE_LINES)[:-1])
    mark = max(_MARKS, key=lambda mark: _usual_dim(_spaced(top, mark).split("\n")))
    lines = _spaced(first, mark).split("\n", _SAMPLE_LINES)
    titles, promised, dim = _opening(path, lines[:-1], tabular=mark != " ")
    later = texts if mark == " " else (_spaced(text, mark) for text in texts)
    rows, line = 0, titles + 1
    for text in chain(["\n".join(lines[titles:])], later):
        block = _parse_regular(text, dim) or _parse_any(path, text, line, dim, promised is not None)
        yield block
        rows += len(block[0])
        line += text.count("\n")
    check_count(path, promised, rows)


def checked_dim(path: Path, dim: int) -> int:
    if not 1 <= dim <= MAX_DIM:
        raise KeeError(
            f"{path} has {dim:,} numbers to a word. Name a file of vectors with 1 to {MAX_DIM:,} dimensions, "
            "such as word2vec text: on each row a word and then its numbers."
        )
    return dim


def check_count(path: Path, promised: int | None, rows: int) -> None:
    if promised not in (None, rows):
        raise KeeError(
            f"{path}, line 1: the header says {promised:,} words, but {rows:,} follow. "
            "Get a whole copy of the file, or correct the header."
        )


def _spaced(text: str, mark: str) -> str:
    """The same lines, with one space between fields."""
    if mark != " ":
        text = "\n".join(_spaced_cells(line, mark) for line in text.split("\n"))
    text = text.replace("\t", " ")
    return re.sub("  +", " ", text) if "  " in text else text


def _spaced_cells(line: str, mark: str) -> str:
    try:
        cells = next(csv.reader([line], delimiter=mark, skipinitialspace=True)) if '"' in line else None
    except csv.Error:
        cells = None
    return " ".join(_BLANKS.sub("_", cell.strip(" \t")) for cell in cells or line.split(mark))


def _opening(path: Path, lines: list[str], tabular: bool) -> tuple[int, int | None, int]:
    """How many lines stand above the first vector, the words that a header promises, and the dimensions."""
    top = [(at, line.rstrip()) for at, line in enumerate(lines) if line.strip()]
    dim = _usual_dim([line for _, line in top])
    for at, line in top:
        fields = line.split(" ")[1:]
        if tabular and dim > 1 and fields == _counted(dim):
            return at + 1, None, checked_dim(path, dim)
        if header := re.fullmatch(HEADER, line + "\n", re.ASCII):
            return at + 1, int(header[1]), checked_dim(path, int(header[2]))
        if not _is_title(fields, dim):
            if all(re.match(r"-?\d+\.\d+\S* ", line) for _, line in top):
                raise KeeError(f"{path} holds numbers but no words. Start each row with its word.")
            return at, None, checked_dim(path, dim)
    return 0, None, checked_dim(path, dim)


def _is_title(fields: list[str], dim: int) -> bool:
    """A damaged row is none: it is mostly numbers, or ends in a fraction."""
    numbers = sum(_IS_NUMBER(field.replace("−", "-")) is not None for field in fields)
    return 2 * numbers < dim and not re.fullmatch(r"[-−]?\d*[.,]\d+", "".join(fields[-1:]))


def _counted(dim: int) -> list[str]:
    """The headings that pandas gives to columns."""
    return list(map(str, range(dim)))


def _usual_dim(lines: list[str]) -> int:
    """Titles have no say, unless they are all that there is."""
    filled = [line.rstrip() for line in lines if line.strip()]
    counts = list(filter(None, map(_trailing_numbers, filled)))
    return mode(reversed(counts)) if 3 * len(counts) >= len(filled) > 0 else 0


def _trailing_numbers(line: str) -> int:
    return len(list(takewhile(_IS_NUMBER, reversed(line.replace("−", "-").split(" ")[1:]))))


def _parse_regular(text: str, dim: int) -> Block | None:
    """Text as programs write it, three times sooner than `_parse_any`. None for any other."""
    trailing = text[: text.find("\n")].endswith(" ")
    kinds = {"word": pa.string()} | dict.fromkeys(map(str, range(dim)), pa.float32())
    kinds |= {"end": pa.null()} if trailing else {}
    with suppress(pa.ArrowInvalid):
        if "\t" not in text:
            words, *columns = arrow_csv.read_csv(
                pa.py_buffer(text.encode()),
                arrow_csv.ReadOptions(use_threads=False, column_names=list(kinds)),
                arrow_csv.ParseOptions(delimiter=" ", quote_char=False),
                arrow_csv.ConvertOptions(column_types=kinds, null_values=[""]),
            ).columns
            matrix = np.array([column.to_numpy() for column in columns[:dim]], np.float32).T
            return (words.to_pylist(), matrix) if np.isfinite(matrix).all() else None
    return None


def _parse_any(path: Path, text: str, first_line: int, dim: int, headed: bool) -> Block:
    lines = pc.ascii_rtrim_whitespace(pa.array(_spaced(text, " ").split("\n")))
    filled = pc.not_equal(lines, "")
    if block := _parse(lines := lines.filter(filled), dim):
        return block
    row = _first_faulty(lines, dim)
    line = first_line + np.flatnonzero(np.asarray(filled))[row]
    raise KeeError(
        f"{path}, line {line:,}: {_fault(lines[row].as_py(), dim, headed)}. Mend or remove the row."
    )


def _parse(lines: pa.Array, dim: int) -> Block | None:
    """None if a row is faulty. Fields are counted from the right, because a word may hold spaces."""
    fields = pc.split_pattern(lines, " ", max_splits=dim, reverse=True)
    words, cells = pc.list_element(fields, 0), pc.list_slice(fields, 1).flatten()
    if len(cells) != len(lines) * dim or pc.any(pc.match_substring_regex(words, f". {NUMBER}$")).as_py():
        return None
    for marks in ({}, {",": ".", "−": "-"}):
        for mark, plain in marks.items():
            cells = pc.replace_substring(cells, mark, plain)
        with suppress(pa.ArrowInvalid):
            matrix = cells.cast(pa.float32()).to_numpy().reshape(-1, dim)
            return (pc.utf8_trim(words, " ").to_pylist(), matrix) if np.isfinite(matrix).all() else None
    return None


def _first_faulty(lines: pa.Array, dim: int) -> int:
    if not (half := len(lines) // 2):
        return 0
    return (
        half + _first_faulty(lines[half:], dim)
        if _parse(lines[:half], dim)
        else _first_faulty(lines[:half], dim)
    )


def _fault(line: str, dim: int, headed: bool) -> str:
    found = _trailing_numbers(line)
    odd = [cell for cell in line.split(" ")[1:][-dim:] if not _IS_NUMBER(cell.replace("−", "-"))]
    if odd and found < dim:
        return f"{odd[-1][:40]!r} is not a number"
    if found != dim:
        return f"it has {found} numbers, but {'the header says' if headed else 'other rows have'} {dim}"
    return "the vector holds NaN or infinity"
