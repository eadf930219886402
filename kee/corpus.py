"""Corpora as users give them: text files, folders and Wikipedia dumps, plain or compressed."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from xml.etree.ElementTree import ParseError

from kee.errors import KeeError
from kee.files import BLOCK_BYTES, DEFAULT_ENCODING, PathLike, open_binary, read_bytes, stream_text

_WIKIPEDIA_DUMP = re.compile(rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<mediawiki\b")
_PACKAGED = re.compile(rb"PK\x03\x04|%PDF-|\xd0\xcf\x11\xe0|.{257}ustar(\0|  \0)", re.DOTALL)

_GUTENBERG_MARK = r"\*\*\* ?{} OF TH(?:E|IS) PROJECT GUTENBERG[^*]{{0,300}}\*\*\*"
_BOOK_START, _BOOK_END = map(_GUTENBERG_MARK.format, ("START", "END"))
_BOOK_HEADER = re.compile(rf"(?s)(?:The )?Project Gutenberg.{{0,10000}}?{_BOOK_START}")
_BOOK_LICENCE = re.compile(
    rf"(?s)(?:End of (?:the )?Project Gutenberg[^*]{{0,300}})?{_BOOK_END}"
    rf"(?:(?:(?!{_BOOK_START}).){{0,30000}}?about\s+new\s+eBooks\.)?"
)
_HARD_WRAP = re.compile(r"(?<=\S)[ \t]*+\n[ \t]*+(?=\S)")


def corpus_files(paths: Iterable[PathLike]) -> list[Path]:
    """The files named and, in order, those below the folders named, hidden ones apart."""
    files: list[Path] = []
    for path in map(Path, paths):
        if path.is_dir():
            found = [
                file
                for file in sorted(path.rglob("*"))
                if file.is_file() and not any(part.startswith(".") for part in file.relative_to(path).parts)
            ]
            if not found:
                raise KeeError(f"The folder {path} holds no files. Name a corpus of text.")
            files += found
        elif path.is_file():
            files.append(path)
        else:
            raise KeeError(f"The corpus {path} is not a file or a folder. Check the path.")
    if not files:
        raise KeeError("No corpus was given. Name a text file, a folder or a Wikipedia dump.")
    return files


def read_blocks(path: Path, encoding: str = DEFAULT_ENCODING) -> Iterator[str]:
    """A few megabytes at a time, cut at a line's end or, within a huge line, at a space."""
    with closing(read_bytes(path, 1024)) as blocks:
        start = next(blocks, b"")
    if _PACKAGED.match(start):
        raise KeeError(f"{path} is an archive or a document. Unpack it, or save it as plain text.")
    rest = ""
    for piece in _read_articles(path) if _WIKIPEDIA_DUMP.match(start) else _read_plain(path, encoding):
        rest += piece
        if len(rest) >= BLOCK_BYTES // 8:
            cut = rest.rfind("\n") + 1 or max(rest.rfind(" "), rest.rfind("\t")) + 1 or len(rest)
            yield rest[:cut]
            rest = rest[cut:]
    if rest:
        yield rest


def read_paragraphs(path: Path, encoding: str = DEFAULT_ENCODING) -> Iterator[str]:
    """Each line that holds text; a huge line comes in several pieces."""
    for block in read_blocks(path, encoding):
        yield from filter(str.strip, block.split("\n"))


def _read_plain(path: Path, encoding: str) -> Iterator[str]:
    """Project Gutenberg's files lose their header and licence, and their wrapped lines are joined."""
    line_ends, is_book = io.IncrementalNewlineDecoder(None, translate=True), False
    for number, piece in enumerate(map(line_ends.decode, stream_text(path, encoding))):
        if number == 0:
            is_book = _BOOK_HEADER.match(piece[:20_000].lstrip()) is not None
        yield _HARD_WRAP.sub(" ", _BOOK_HEADER.sub("", _BOOK_LICENCE.sub("", piece))) if is_book else piece


def _read_articles(path: Path) -> Iterator[str]:
    from gensim.corpora.wikicorpus import extract_pages, filter_wiki

    with open_binary(path) as stream:
        try:
            for _title, markup, _page_id in extract_pages(stream, filter_namespaces=("0",)):
                if markup and markup[:9].upper() != "#REDIRECT":
                    yield filter_wiki(markup) + "\n"
        except (ParseError, ValueError, AttributeError) as error:
            raise KeeError(f"{path} is not a whole Wikipedia dump ({error}). Download it again.") from None
