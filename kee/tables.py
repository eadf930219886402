"""The one reader of users' delimited tables, as people and spreadsheets really save them."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from kee.errors import KeeError
from kee.files import DEFAULT_ENCODING, stream_text

MAX_TABLE_CHARACTERS = 1 << 29
MAX_LINE_CHARACTERS = 100_000
_MARKS = ("\t", ";", "|", ",")
_SAMPLE_LINES = 200
_TITLE_LINES = 20
_COMMENT = re.compile(r"^ *+#(?![\t;|,]).*$", re.MULTILINE)  # a cell of just "#" heads a column of ids
_NO_VALUE = re.compile(r"(?i)#?n/?a|nan|null|none|inf|[\W\d]*|\d.*")
_NUMBER = r"^[-+]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?$"

Row = tuple[int, list[str]]
"""A line's number and its cells."""


@dataclass(frozen=True)
class Column:
    name: str
    pattern: str = ""
    """A regex for other headings, lower-cased and with all but letters and digits removed."""
    numeric: bool = False
    required: bool = True

    def is_headed(self, cell: str) -> bool:
        heading = re.sub(r"[\W_]", "", cell.lower())
        return bool(heading) and re.fullmatch(f"{self.name}|{self.pattern}", heading) is not None


@dataclass(frozen=True)
class Table:
    path: Path
    values: pa.Table
    """By column name: text without padding, numbers as floats, null where an optional cell is empty."""
    lines: list[int]

    def rows(self) -> list[tuple[Any, ...]]:
        return list(zip(*self.values.to_pydict().values(), strict=True))

    def error(self, row: int, message: str) -> KeeError:
        return KeeError(f"{self.path}, line {self.lines[row]}: {message}")

    def refuse(self, faulty: pa.Array, cells: pa.Array, message: str) -> None:
        """Raise for the first row marked `faulty`, with its cell in place of the {} in `message`."""
        if (row := pc.index(faulty, True).as_py()) >= 0:
            raise self.error(row, message.format(repr(cells[row].as_py())))


class Sheet:
    """A file's cells, before any meaning is given to them. `spaces` lets white space part them."""

    def __init__(self, path: Path, encoding: str = DEFAULT_ENCODING, spaces: bool = True) -> None:
        self.path = path
        self._text = _bounded_text(path, encoding)
        lines = _COMMENT.sub("", self._text[: 1 << 20]).split("\n")
        sample = [line for line in lines if line.strip(' \t,;|"')][:_SAMPLE_LINES]
        self.separator = _separator(sample) or (" " if spaces else ",")

    @cached_property
    def rows(self) -> list[Row]:
        """All but comments and empty rows. Cells keep their padding."""
        lines = self._lines(_COMMENT.sub("", self._text))
        reader, rows, line = self._reader(lines), [], 0
        try:
            for cells in reader:
                if reader.line_num > line + 1:  # a stray quotation mark must not swallow the rows below it
                    list(self._reader(lines[line : reader.line_num], strict=True))
                if "".join(cells).strip():
                    rows.append((line + 1, cells))
                line = reader.line_num
        except csv.Error:
            raise KeeError(
                f"{self.path}, line {line + 1}: a quotation mark is never closed. Close it or remove it."
            ) from None
        return rows

    def header(self, columns: Sequence[Column]) -> Row | None:
        """The row near the top that names the most columns, and all the required ones that hold text."""
        best, most = None, 0
        for line, cells in [*self.rows[:_TITLE_LINES], *self._leading_comments(columns)]:
            named = [column for column in columns if any(map(column.is_headed, cells))]
            whole = all(column in named for column in columns if column.required and not column.numeric)
            if whole and len(named) > most and not any(map(is_number, cells)):
                best, most = (line, cells), len(named)
        return best

    def table(self, columns: Sequence[Column]) -> Table:
        header = self.header(columns)
        rows = [row for row in self.rows if row[0] > header[0]] if header else self.rows
        places = _places(columns, header[1] if header else None, [cells for _, cells in rows[:_SAMPLE_LINES]])
        if header is None:
            start = _title_rows([cells for _, cells in rows[:_TITLE_LINES]], columns, places)
            self._refuse_partial_header(rows[:start], columns, places)
            rows = rows[start:]
        if not rows:
            raise KeeError(f"{self.path} holds no rows. Give it the columns {_listed(columns)}.")
        table = Table(self.path, pa.table({}), [line for line, _ in rows])
        cells = pa.array([cells for _, cells in rows], pa.list_(pa.string()))
        if header:
            beyond = _cells_at(cells, len(header[1]))
            advice = f"Put quotation marks around any cell that holds {self.separator!r}."
            table.refuse(pc.is_valid(beyond), beyond, "{} has no column in the header. " + advice)
        values = {}
        for column in columns:
            found = _cells_at(cells, places.get(column.name, MAX_LINE_CHARACTERS))
            if column.required:
                message = f"the {column.name} is missing. Each row needs {_listed(columns)}."
                table.refuse(pc.is_null(found), found, message)
            values[column.name] = _numbers(found, column, table) if column.numeric else found
        return Table(self.path, pa.table(values), table.lines)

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

    def _lines(self, text: str) -> list[str]:
        if self.separator == " ":
            return [line.replace("\t", " ").strip(" \n") + "\n" for line in io.StringIO(text)]
        return list(io.StringIO(text))

    def _reader(self, lines: list[str], strict: bool = False) -> Any:
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=strict)

    def _leading_comments(self, columns: Sequence[Column]) -> list[Row]:
        """Those that are nothing but headings, as in "# tail, relation, head"."""
        above = min(self.rows[0][0] - 1, _TITLE_LINES) if self.rows else 0
        comments = enumerate(self._text.split("\n", above)[:above], 1)
        return [
            (line, cells)
            for line, text in comments
            for cells in self._reader(self._lines(text.lstrip("# ")))
            if all(any(column.is_headed(cell) for column in columns) for cell in cells)
        ]


def read_table(path: Path, columns: Sequence[Column], encoding: str = DEFAULT_ENCODING) -> Table:
    """Columns are found by their headings or, with no header, in the order given."""
    return Sheet(path, encoding).table(columns)


def _bounded_text(path: Path, encoding: str) -> str:
    blocks, size = [], 0
    for block in stream_text(path, encoding):
        blocks.append(block)
        if (size := size + len(block)) > MAX_TABLE_CHARACTERS:
            raise KeeError(f"{path} holds over {MAX_TABLE_CHARACTERS:,} characters. Split the table.")
    text = "".join(blocks).replace("\r\n", "\n").replace("\r", "\n")
    if long := re.search(rf"(?m)^.{{{MAX_LINE_CHARACTERS + 1}}}", text):
        line = text.count("\n", 0, long.start()) + 1
        raise KeeError(
            f"{path}, line {line}: over {MAX_LINE_CHARACTERS:,} characters is too long for a table's row. "
            "Check that this is the right file."
        )
    return text


def _separator(lines: list[str]) -> str | None:
    """The mark that parts the most lines, if it parts half. Quoted text and decimal commas do not count."""
    bare = [re.sub(r'"[^"]*"|(?<=[\s;|])[-+]?\d+,\d+(?![^\s;|])', "x", line) for line in lines]
    parted = {mark: sum(mark in line.strip() for line in bare) for mark in _MARKS}
    likely = [mark for mark in _MARKS if 2 * parted[mark] >= max(len(lines), 1)]
    whole = [mark for mark in likely if parted[mark] == len(lines)]
    if any(len({line.count(mark) for line in bare}) == 1 for mark in whole):
        likely = whole  # one mark parts every line alike, so a mark that some lines lack is text
    # Rarer marks come first, and win unless they miss many lines: a title may hold a comma too.
    return next((mark for mark in likely if parted[mark] + 2 >= 0.9 * max(parted.values())), None)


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


def is_number(cell: str) -> bool:
    return re.match(_NUMBER, cell.strip().replace("−", "-")) is not None


def _numbers(cells: pa.Array, column: Column, table: Table) -> pa.Array:
    """Whether a comma is a decimal mark is settled once, by the whole column."""

    def holding(pattern: str) -> pa.Array:
        return pc.match_substring_regex(plain, pattern)

    plain = pc.replace_substring(pc.replace_substring_regex(cells, "[ \u00a0\u202f']", ""), "−", "-")
    grouped = holding(r"^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$")
    if pc.any(pc.and_not(holding(","), grouped)).as_py():
        plain = pc.if_else(holding(r"^[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$"), _without(plain, "."), plain)
        plain = pc.replace_substring(plain, ",", ".")
    elif pc.any(holding(r"\.|,.*,")).as_py():
        plain = _without(plain, ",")
    else:
        table.refuse(
            grouped, cells, "the comma in {} may mark decimals or thousands. Use a point, or nothing."
        )
    valid = holding(r"^[-+]?(\d{1,99}\.?\d*|\.\d+)([eE](-\d+|\+?0*\d{1,2}))?$")
    table.refuse(pc.invert(valid), cells, f"the {column.name} {{}} is not a number. Correct it.")
    return plain.cast(pa.float64())


def _without(cells: pa.Array, mark: str) -> pa.Array:
    return pc.replace_substring(cells, mark, "")


def _listed(columns: Sequence[Column]) -> str:
    return ", ".join(column.name for column in columns if column.required)
