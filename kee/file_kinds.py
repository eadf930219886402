"""Files that people give in place of text, and what to tell them."""

import re
from pathlib import Path

from kee.errors import KeeError

_NEVER_OPENED = "which kee never opens, since that could run code. Save its vectors as word2vec text"
_BINARY = {
    rb"PK\x03\x04.*(xl/|opendocument\.spreadsheet)": "a workbook. Save the sheet as CSV",
    rb"\x80[\x02-\x05]|PK\x03\x04.*data\.pkl": f"a saved model (a pickle), {_NEVER_OPENED}",
    rb"\x93NUMPY|PK\x03\x04.*\.npy": "a NumPy array, which names no words. Save it as word2vec text",
    rb"\xba\x16\x4f\x2f": "a saved model of fastText's. Name its .vec file",
    rb'.{4}\0{4}\{"|PAR1\x15|SQLite format 3\0': "a database or a table of arrays. Export it as text",
    rb"%PDF-|\{\\rtf|\xd0\xcf\x11\xe0|PK\x03\x04.*(word/|opendocument)": (
        "a document or a workbook. Save it as plain text or CSV"
    ),
    rb"PK\x03\x04|7z\xbc\xaf|Rar!\x1a|.{257}ustar(\0|  \0)": "an archive of several files. Unpack it",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ": "compressed twice. Unpack it once",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "not text but a picture. Remove it, or name another file",
}
_WEB_PAGE = re.compile(r"(?i)\s*+(<\?xml[^>]*>\s*+)?<(!doctype html|html\b)")
_HIDDEN = re.compile(r"(?i)(^|/)(\.(?!\.?/)|~\$|(__MACOSX|Thumbs\.db|desktop\.ini)(/|$))")


def refuse_other_kinds(path: Path, start: bytes) -> None:
    for pattern, kind in _BINARY.items():
        if re.match(pattern, start, re.DOTALL):
            raise KeeError(f"{path} is {kind}.")


def refuse_web_page(path: Path, start: str) -> None:
    if _WEB_PAGE.match(start):
        raise KeeError(f"{path} is a web page. Save it as plain text or, if a download failed, get it again.")


def is_hidden(name: str) -> bool:
    """Whether a file, or a folder above it, is one that systems leave beside people's own."""
    return _HIDDEN.search(name) is not None
