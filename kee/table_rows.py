"""A delimited file as rows of cells, before any meaning is given to them."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from kee import limits
from kee.errors import KeeError
from kee.file_kinds import refuse_web_page
from kee.files import whole_lines

SAMPLE_ROWS = 200
_MARKS = ("\t", ";", "|", ",")
# A cell of just "#" heads a column of ids. The rest are Excel's hint, and Markdown's fences and rules.
_NO_ROW = re.compile(r' *+(#(?![\t;|,])|"?sep=.\W*$|```\w*\s*$|\|[-|: ]*---[-|: ]*+$)')
_NO_MARKS = re.compile(r'"[^"]*"|“[^“”]*”|(?<=[\s;|])[-+]?[\d.]++,\d++([eE][-+]?\d+)?(?![^\s;|])')
_TITLES = 4
_EXCELS_HINT = re.compile(r'"?sep=([\t;|,])')

Row = tuple[int, list[str]]
"""A line's number and its cells."""


class Rows:
    """All but comments and empty rows; cells keep their padding. `spaces` lets white space part them."""

    def __init__(self, path: Path, encoding: str, spaces: bool) -> None:
        self._path, self._blocks, size = path, list[str](), 0
        for block in whole_lines(path, encoding, limits.MAX_ROW_CHARACTERS):
            if (size := size + len(block)) > limits.MAX_TABLE_CHARACTERS:
                raise KeeError(
                    f"{path} holds over {limits.MAX_TABLE_CHARACTERS:,} characters. Split the table."
                )
            self._blocks.append(block.replace("\n\ufeff", "\n"))  # as files joined end to end have
        start = "".join(self._blocks[:1])[: 1 << 20]
        refuse_web_page(path, start)
        self.first_lines = start.split("\n")
        filled = (line for line in self.first_lines if line.strip(' \t,;|"') and not _NO_ROW.match(line))
        hint = _EXCELS_HINT.match(start)
        mark = hint[1] if hint else _separator(path, list(islice(filled, SAMPLE_ROWS)))
        self.separator = mark or (" " if spaces else ",")

    def __iter__(self) -> Iterator[Row]:
        def lines() -> Iterator[str]:
            for text in chain.from_iterable(map(self._lines, self._blocks)):
                taken.append("\n" if not taken and _NO_ROW.match(text) else text)
                yield taken[-1]

        line, taken = 1, list[str]()
        try:
            for cells in self._parted(lines()):
                if len(taken) > 1:  # a stray quotation mark must not swallow the rows below it
                    list(self._parted(iter(taken), strict=True))
                if "".join(cells).strip():
                    yield line, cells
                line += len(taken)
                taken.clear()
        except csv.Error:
            raise KeeError(
                f"{self._path}, line {line}: a quotation mark is never closed. Close it or remove it."
            ) from None

    def cells(self, line: str) -> list[str]:
        return next(self._parted(self._lines(line)), [])

    def _lines(self, text: str) -> Iterator[str]:
        if "“" in text:  # a word processor curls the marks that keep a cell whole
            mark = re.escape(self.separator)
            quoted = rf'(?m)(?<![^\n{mark}])( ?)“([^“”"\n{mark}]*+{mark}[^“”"\n]*+)”(?={mark}|$)'
            text = re.sub(quoted, r'\1"\2"', text)
        if self.separator == " ":
            return (line.replace("\t", " ").strip(" \n") + "\n" for line in io.StringIO(text))
        return io.StringIO(text)

    def _parted(self, lines: Iterator[str], strict: bool = False) -> Iterator[list[str]]:
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=strict)


def _separator(path: Path, lines: list[str]) -> str | None:
    """The mark that parts the most lines, if it parts half. Quoted text and decimal commas do not count."""
    bare = [_NO_MARKS.sub("x", line) for line in lines]
    parted = {mark: sum(mark in line.strip() for line in bare) for mark in _MARKS}
    likely = [mark for mark in _MARKS if 2 * parted[mark] >= max(len(lines), 1)]
    for titles in range(max(min(len(lines) - 1, _TITLES), 1)):
        even = [mark for mark in likely if _parts_evenly(mark, bare[titles:])]
        if len(even) > 1 and even[0] != "\t":
            raise KeeError(
                f"{path} may be parted by {even[0]!r} or by {even[1]!r}. "
                f"Give it a header, or the first line sep={even[0]} or sep={even[1]}"
            )
        if even:
            return "\t" if parted["\t"] >= parted[even[0]] else even[0]
    # Rarer marks come first, and win unless they miss many lines: a title may hold a comma too.
    return next((mark for mark in likely if parted[mark] + 2 >= 0.9 * max(parted.values())), None)


def _parts_evenly(mark: str, lines: list[str]) -> bool:
    """A mark with a space after it may be a sentence's, and is not counted."""
    counts = {line.count(mark) - line.count(f"{mark} ") * (mark != "\t") for line in lines}
    return len(counts) == 1 and counts != {0}
