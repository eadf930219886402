"""Corpora as users give them: text files, folders and Wikipedia dumps, plain or compressed."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from kee import files, gutenberg
from kee.errors import EncodingError, KeeError
from kee.file_kinds import refuse_web_page
from kee.files import DEFAULT_ENCODING, PathLike
from kee.progress import SILENT, Progress

_WIKIPEDIA_DUMP = re.compile(r"\s*+(<\?xml[^>]*>\s*+)?<mediawiki\b")
_JSON = re.compile(r'\s*+(\[\s*+)?\{\s*+"[^"\n]*"\s*:')
_BETWEEN_FILES = "\n\n\n"  # more than any wrapped sentence spans
_BREAKS = ("\n", ". ", " ", "\t", "。", ";", ",")


def corpus_files(paths: Iterable[PathLike]) -> list[Path]:
    """The files named and, in order, those below the folders named, hidden ones apart."""
    found: list[Path] = []
    for path in map(Path, paths):
        with files.reading(path):
            if not path.exists():
                raise KeeError(f"The corpus {path} is not a file or a folder. Check the path.")
        if not (below := files.files_below(path) if path.is_dir() else [files.regular_file(path)]):
            raise KeeError(f"The folder {path} holds no files. Name a corpus of text.")
        found += below
    if not found:
        raise KeeError("No corpus was given. Name a text file, a folder or a Wikipedia dump.")
    return found


def read_corpus(
    paths: Sequence[Path], encoding: str, progress: Progress = SILENT, task: str = "Reading the corpus"
) -> Iterator[str]:
    """As `read_blocks`, but small files share a block, so that each costs its reader little."""

    def pieces() -> Iterator[str]:
        with progress.task(task, len(paths) if len(paths) > 1 else None) as advance:
            for path in paths:
                yield from _read_pieces(path, encoding)
                yield _BETWEEN_FILES
                advance(1)

    return _in_blocks(pieces())


def read_blocks(path: Path, encoding: str = DEFAULT_ENCODING) -> Iterator[str]:
    """A few megabytes at a time, cut at a line's end or, within a huge line, after a sentence or a word."""
    return _in_blocks(_read_pieces(path, encoding))


def read_paragraphs(path: Path, encoding: str = DEFAULT_ENCODING) -> Iterator[str]:
    """Each line that holds text; a huge line comes in several pieces."""
    for block in read_blocks(path, encoding):
        yield from filter(str.strip, block.split("\n"))


def _in_blocks(pieces: Iterable[str]) -> Iterator[str]:
    held, size = list[str](), 0
    for piece in pieces:
        held.append(piece)
        if (size := size + len(piece)) >= files.BLOCK_BYTES // 2:
            text = "".join(held)
            cuts = (at + len(mark) for mark in _BREAKS if (at := text.rfind(mark)) >= 0)
            cut = next(cuts, size)
            yield text[:cut]
            held, size = [text[cut:]], size - cut
    if size:
        yield "".join(held)


def _read_pieces(path: Path, encoding: str) -> Iterator[str]:
    if _WIKIPEDIA_DUMP.match(files.file_start(path)):
        return _read_articles(path)
    pieces = files.with_line_feeds(files.stream_text(path, encoding))
    first = next(pieces)
    refuse_web_page(path, first)
    if _JSON.match(first):
        raise KeeError(f"{path} is JSON. Save its texts as plain text, as `jq -r .text` does.")
    pieces = chain([first], pieces)
    return gutenberg.book_text(pieces) if gutenberg.is_book(first) else pieces


def _read_articles(path: Path) -> Iterator[str]:
    from xml.etree.ElementTree import ParseError, XMLPullParser

    from gensim.corpora.wikicorpus import filter_wiki

    from kee.xml_guard import checked_xml

    parser: Any = XMLPullParser(("start", "end"))
    root = None
    try:
        for block in checked_xml(path):  # a dump is UTF-8, whatever the other files are in
            parser.feed(block)
            for event, element in parser.read_events():
                root = element if root is None else root
                if event == "end" and element.tag.rpartition("}")[2] == "page":
                    revisions = element.findall("{*}revision/{*}text")
                    markup = revisions[-1].text if revisions else None
                    is_article = element.findtext("{*}ns", "0").strip() == "0"
                    if is_article and markup and markup[:9].upper() != "#REDIRECT":
                        yield filter_wiki(markup) + "\n"
                    root.clear()  # or it would keep a husk of each of millions of pages
    except (ParseError, EncodingError):
        raise KeeError(f"{path} is not a Wikipedia dump as published, in UTF-8. Download it again.") from None
