"""JSON objects from a file, as they come: one on each line, spread over lines, or in one array."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kee.errors import KeeError, prefixed
from kee.files import whole_lines
from kee.limits import MAX_TEXT_CHARACTERS
from kee.typed_code import STRING, TOO_DEEP, check_nesting, straightened

_ENDINGS = {".jsonl", ".ndjson", ".json"}
_COMMENT = r"(?:#|//|```).*+"
_LAST_COMMA = r",(?=\s*+[]}])"
_BETWEEN = re.compile(rf"(?:[\s,]++|{_COMMENT})*+")
_START = re.compile(rf"{_BETWEEN.pattern}(?:\[\s*+)?\{{")


@dataclass(frozen=True)
class Record:
    values: dict[str, Any]
    """By key in lower case."""
    number: int
    """Of its line or, in an array, of its place there."""
    unit: str

    @property
    def place(self) -> str:
        return f"{self.unit} {self.number}"

    def name(self, key: str = "id") -> str:
        return str(self.number if self.values.get(key) is None else self.values[key])

    def whole_number(self, key: str) -> Any:
        """Spreadsheets write 21 as "21". Any other value is left for the caller to refuse."""
        value = self.values.get(key)
        return int(value) if isinstance(value, str) and re.fullmatch(r"\s*-?\d{1,18}\s*", value) else value


def is_json_name(path: Path) -> bool:
    return not _ENDINGS.isdisjoint(map(str.lower, path.suffixes))


def is_json(start: str) -> bool:
    return _START.match(start) is not None


def json_records(path: Path, encoding: str) -> Iterator[Record]:
    reader = _Reader(path)
    for block in whole_lines(path, encoding, MAX_TEXT_CHARACTERS):
        block = straightened(block, f"{STRING}|{_COMMENT}")
        if re.search(_LAST_COMMA, block):
            block = re.sub(f"({STRING}|{_COMMENT})|{_LAST_COMMA}", r"\1", block)
        yield from reader.read(block)
    reader.finish()


class _Reader:
    def __init__(self, path: Path) -> None:
        self._path, self._decoder = path, json.JSONDecoder(parse_float=_whole_if_possible)
        self._unfinished, self._line, self._count, self._in_array = "", 1, 0, False

    def read(self, block: str) -> Iterator[Record]:
        text, self._unfinished, at = self._unfinished + block, "", 0
        while (start := _BETWEEN.match(text, at).end()) < len(text):  # type: ignore[union-attr]
            self._line += text.count("\n", at, start)
            if text[start] == ("]" if self._in_array else "[") and (self._in_array or not self._count):
                self._in_array, at = not self._in_array, start + 1
            elif found := self._object_at(text, start):
                values, at = found
                self._count += 1
                # Where "ID" and "id" both stand, the latter is kee's.
                values = {key.strip().lower(): value for key, value in values.items()} | values
                yield Record(values, *((self._count, "Item") if self._in_array else (self._line, "Line")))
                self._line += text.count("\n", start, at)
            else:
                self._unfinished = text[start:]
                return
        self._line += text.count("\n", at)

    def finish(self) -> None:
        if self._unfinished or self._in_array:
            raise self._fault("the file ends too soon")

    def _object_at(self, text: str, start: int) -> tuple[dict[str, Any], int] | None:
        """None if it goes on in the next block."""
        if text[start] != "{":
            raise self._fault(f"it starts with {text[start]!r}")
        try:
            values, end = self._decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            if text[error.pos :].strip():
                line = self._line + text.count("\n", start, error.pos)
                cause = error.msg.removesuffix(" at")
                raise self._fault(f"{cause} at line {line}, column {error.colno}") from None
            if len(text) - start > MAX_TEXT_CHARACTERS:
                raise self._fault(f"it runs past {MAX_TEXT_CHARACTERS:,} characters") from None
            return None
        except ValueError:
            raise self._fault("a number has thousands of digits") from None
        except RecursionError:
            raise KeeError(f"{self._path}, line {self._line}: {TOO_DEEP}") from None
        with prefixed(f"{self._path}, line {self._line}"):
            check_nesting(text[start:end], STRING)
        return values, end

    def _fault(self, cause: str) -> KeeError:
        return KeeError(
            f"{self._path}: Line {self._line} is not a whole JSON object ({cause}). Put one on each line."
        )


def _whole_if_possible(digits: str) -> int | float:
    """Data frames write 21 as 21.0."""
    number = float(digits)
    return int(number) if number.is_integer() else number
