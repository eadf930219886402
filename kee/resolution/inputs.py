"""Requests from files: a text file is one, and a JSON Lines file holds one on each line."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from kee.errors import KeeError, prefixed
from kee.evaluation.json_lines import json_object
from kee.files import stream_text
from kee.resolution.questions import asked_pronouns
from kee.resolution.settings import Request
from kee.solvers.salience.document import Document

_BATCH_ENDINGS = {".jsonl", ".ndjson", ".json"}


def is_batch(path: Path) -> bool:
    return not _BATCH_ENDINGS.isdisjoint(map(str.lower, path.suffixes))


def whole_text(path: Path, encoding: str) -> str:
    """Line ends stay as saved, so that offsets hold for the file."""
    return "".join(stream_text(path, encoding))


def file_requests(paths: list[Path], batch: bool, encoding: str, defaults: Request) -> Iterator[Request]:
    """`defaults` fills in what a file leaves out."""

    def requests(path: Path, checked: bool = False) -> Iterator[Request]:
        if batch or is_batch(path):
            yield from _batch_requests(path, encoding, defaults, checked)
        else:
            yield replace(defaults, text=whole_text(path, encoding), id=str(path))

    # A fault in the last line should not wait for hours of solving. A pipe can be read only once.
    for path in paths:
        if not path.is_fifo():
            deque(requests(path, checked=True), maxlen=0)
    for path in paths:
        yield from requests(path)


def _batch_requests(path: Path, encoding: str, defaults: Request, checked: bool) -> Iterator[Request]:
    for number, line in enumerate(_lines(path, encoding), 1):
        if line.strip():
            with prefixed(path):
                item = {key.lower(): value for key, value in json_object(line, number).items()}
            with prefixed(f"{path}, line {number}"):
                if "text" not in item:
                    raise KeeError('It has no "text". Put the text under that key.')
                given = {
                    key: item[key] for key in ("candidates", "pronoun", "offset") if item.get(key) is not None
                }
                name = number if item.get("id") is None else item["id"]
                request = replace(defaults, text=item["text"], id=str(name), **given)
                if checked and (request.pronoun or request.offset is not None):
                    asked_pronouns(Document(request.text), request)
            yield request


def _lines(path: Path, encoding: str) -> Iterator[str]:
    rest = ""
    for block in stream_text(path, encoding):
        *lines, rest = (rest + block).replace("\r\n", "\n").replace("\r", "\n").split("\n")
        yield from lines
    yield rest
