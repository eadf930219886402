"""Requests from files: a text file is one, and a JSON Lines file holds one on each line."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from kee.errors import KeeError, prefixed
from kee.evaluation.json_records import is_json_name, json_records
from kee.files import stream_text
from kee.plain_text import PlainText
from kee.resolution.questions import asked_pronouns
from kee.resolution.settings import Request, check_length
from kee.solvers.salience.document import Document

_OPTIONAL = ("candidates", "pronoun", "offset")


def whole_text(path: Path, encoding: str) -> str:
    """Line ends stay as saved, so that offsets hold for the file."""
    blocks = []
    for block in stream_text(path, encoding):
        blocks.append(block)
        with prefixed(path):
            check_length(sum(map(len, blocks)))
    return "".join(blocks)


def file_requests(paths: list[Path], batch: bool, encoding: str, defaults: Request) -> Iterator[Request]:
    """`defaults` fills in what a file leaves out."""

    def requests(path: Path, checked: bool = False) -> Iterator[Request]:
        if batch or is_json_name(path):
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
    for record in json_records(path, encoding):
        with prefixed(f"{path}, {record.place.lower()}"):
            values = record.values | {"offset": record.whole_number("offset")}
            if "text" not in values:
                raise KeeError('It has no "text". Put the text under that key.')
            given = {key: values[key] for key in _OPTIONAL if values.get(key) is not None}
            request = replace(defaults, text=values["text"], id=record.name(), **given)
            if checked and (request.pronoun or request.offset is not None):
                text = PlainText(request.text)
                asked_pronouns(text, Document(text.text), request)
        yield request
