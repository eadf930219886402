"""The one reader of users' delimited tables, as people and spreadsheets really save them."""

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from kee.errors import KeeError
from kee.files import DEFAULT_ENCODING
from kee.table_numbers import is_number, read_numbers
from kee.table_rows import SAMPLE_ROWS, Row, Rows
from kee.text import normalise

_TITLE_LINES = 20
_HEADINGS = 500  # a row of synonyms may be far wider than any header
_BATCH_ROWS = 500  # few enough to be freed before Python's collector looks at them
_NO_VALUE = re.compile(r"(?i)n/?a|nan|null|none|inf|[\W\d]*|[\d#].*|.* [\d.,]+")


@dataclass(frozen=True)
class Column:
    name: str
    pattern: str = ""
    """A regex for other headings, lower-cased and with all but letters and digits removed."""
    numeric: bool = False
    required: bool = True
    whole: bool = False
    """Its numbers have no fractions, so 1,500 and 1.500 are both fifteen hundred."""

    def is_headed(self, cell: str) -> bool:
        heading = re.sub(r"[\W_]", "", normalise(cell))
        return bool(heading) and re.fullmatch(f"{self.name}|{self.pattern}", heading) is not None


@dataclass(frozen=True)
class Table:
    path: Path
    values: pa.Table
    """By column name: text without padding, numbers as floats, null where an optional cell is empty."""
    lines: Sequence[int]

    def rows(self) -> list[tuple[Any, ...]]:
        return list(zip(*self.values.to_pydict().values(), strict=True))

    def error(self, row: int, message: str) -> KeeError:
        return KeeError(f"{self.path}, line {self.lines[row]}: {message}")

    def refuse(self, faulty: pa.Array, cells: pa.Array, message: str) -> None:
        """Raise for the first row marked `faulty`, with its cell in place of the {} in `message`."""
        if (row := pc.index(faulty, True).as_py()) >= 0:
            raise self.error(row, message.format(repr(cells[row].as_py())))


class Sheet:
    """Finds a file's header and columns. `spaces` lets white space part the cells."""

    def __init__(
        self, path: Path, encoding: str = DEFAULT_ENCODING, spaces: bool = True, decimals: str | None = None
    ) -> None:
        self.path, self._decimals = path, decimals
        self.rows = Rows(path, encoding, spaces)
        self.top = list(islice(self.rows, _TITLE_LINES + SAMPLE_ROWS))

    def header(self, columns: Sequence[Column]) -> Row | None:
        """The row near the top that names the most columns, and all the required ones that hold text."""
        best, most = None, 0
        for line, cells in [*self.top[:_TITLE_LINES], *self._leading_comments(columns)]:
            named = [column for column in columns if any(map(column.is_headed, cells[:_HEADINGS]))]
            whole = all(column in named for column in columns if column.required and not column.numeric)
            if whole and len(named) > most and not any(map(is_number, cells)):
                best, most = (line, cells), len(named)
        return best

    def below(self, header: Row | None) -> Iterator[Row]:
        """Files joined end to end repeat their header, which is left out."""
        top, headings = header or (0, [])
        return (row for row in self.rows if row[0] > top and row[1] != headings)

    def table(self, columns: Sequence[Column]) -> Table:
        header = self.header(columns)
        sample = [cells for _, cells in islice(self.below(header), SAMPLE_ROWS)]
        places = _places(columns, header[1] if header else None, sample)
        start = 0 if header else _title_rows(sample[:_TITLE_LINES], columns, places)
        self._refuse_partial_header(self.top[:start], columns, places)
        lines, cells = _gathered(islice(self.below(header), start, None))
        if not lines:
            raise KeeError(f"{self.path} holds no rows. Give it the columns {_listed(columns)}.")
        table = Table(self.path, pa.table({}), lines)
        if header:
            beyond = _cells_at(cells, len(header[1]))
            advice = f"Put quotation marks around any cell that holds {self.rows.separator!r}."
            table.refuse(pc.is_valid(beyond), beyond, "{} has no column in the header. " + advice)
        values = {}
        for column in columns:
            place = places.get(column.name)
            found = pa.nulls(len(lines), pa.string()) if place is None else _cells_at(cells, place)
            if column.required:
                message = f"the {column.name} is missing. Each row needs {_listed(columns)}."
                table.refuse(pc.is_null(found), found, message)
            if column.numeric:
                found = read_numbers(found, column.name, column.whole, self._decimals, table.refuse)
            values[column.name] = found
        return Table(self.path, pa.table(values), lines)

    def _refuse_partial_header(
        self, above: list[Row], columns: Sequence[Column], places: dict[str, int]
    ) -> None:
        """Columns are being taken by position, so a heading that kee knows must agree with that."""
        for line, cells in above[-1:]:
            for column in columns:
                headed = [place for place, cell in enumerate(cells) if column.is_headed(cell)]
                if headed and len(cells) >= len(places) and places.get(column.name) not in headed:
                    raise KeeError(
                        f"{self.path}, line {line}: the header should name {_listed(columns)}. Rename them."
                    )

    def _leading_comments(self, columns: Sequence[Column]) -> list[Row]:
        """Those that are nothing but headings, as in "# tail, relation, head"."""
        above = min(self.top[0][0] - 1, _TITLE_LINES) if self.top else 0
        comments = (self.rows.cells(text.lstrip("# ")) for text in self.rows.first_lines[:above])
        return [
            (line, cells)
            for line, cells in enumerate(comments, 1)
            if all(any(column.is_headed(cell) for column in columns) for cell in cells)
        ]


def read_table(path: Path, columns: Sequence[Column], encoding: str = DEFAULT_ENCODING) -> Table:
    """Columns are found by their headings or, with no header, in the order given."""
    return Sheet(path, encoding).table(columns)


def _gathered(rows: Iterator[Row]) -> tuple[Sequence[int], pa.ListArray]:
    """Line numbers and cells, in a tenth of the memory that Python's lists would take."""
    lines, parts, kind = array("q"), [], pa.list_(pa.string())
    while batch := list(islice(rows, _BATCH_ROWS)):
        lines.extend([line for line, _ in batch])
        parts.append(pa.array([cells for _, cells in batch], kind))
    return lines, pa.chunked_array(parts, kind).combine_chunks()


def _places(columns: Sequence[Column], header: list[str] | None, sample: list[list[str]]) -> dict[str, int]:
    """Where each column stands: under its heading, else in the first free place that suits it."""
    places: dict[str, int] = {}
    for column in columns:
        headed = [place for place, cell in enumerate(header or []) if column.is_headed(cell)]
        if free := [place for place in headed if place not in places.values()]:
            places[column.name] = free[0]
    width = min(max(map(len, sample), default=0), 100)
    filled = [
        [row[place] for row in sample if "".join(row[place : place + 1]).strip()] for place in range(width)
    ]
    for column in columns:
        if column.name not in places and (column.required or header is None):
            free = [place for place in range(width) if filled[place] and place not in places.values()]
            numeric = [
                place for place in free if 2 * sum(map(is_number, filled[place])) >= len(filled[place])
            ]
            if suitable := (numeric or free * column.required if column.numeric else free):
                places[column.name] = suitable[0]
    return places


def _title_rows(rows: list[list[str]], columns: Sequence[Column], places: dict[str, int]) -> int:
    """How many rows stand above the data: titles, and headings that kee does not know."""
    first_faulty = None
    for row, cells in enumerate(rows):
        found = {
            column: "".join(cells[places.get(column.name, len(cells)) :][:1]).strip() for column in columns
        }
        if not all(cell for column, cell in found.items() if column.required and not column.numeric):
            continue
        odd = [
            cell
            for column, cell in found.items()
            if column.numeric and (cell or column.required) and not is_number(cell)
        ]
        if not odd:
            return row if first_faulty is None else first_faulty
        if not all(map(_NO_VALUE.fullmatch, odd)):
            first_faulty = None  # these are headings, so all above them was a title
        elif first_faulty is None:
            first_faulty = row
    return first_faulty or 0


def _cells_at(rows: pa.ListArray, place: int) -> pa.Array:
    """One column, without padding; null where a row is short or the cell is empty."""
    cells = pc.utf8_trim_whitespace(pc.binary_join(pc.list_slice(rows, place, place + 1), ""))
    return pc.if_else(pc.equal(cells, ""), None, cells)


def _listed(columns: Iterable[Column]) -> str:
    return ", ".join(column.name for column in columns if column.required)
