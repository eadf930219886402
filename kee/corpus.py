"""Corpora as users give them: text files, folders and Wikipedia dumps, plain or compressed."""

import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from xml.etree.ElementTree import ParseError

from kee.errors import KeeError
from kee.files import BLOCK_BYTES, DEFAULT_ENCODING, PathLike, open_binary, read_bytes, stream_text

_WIKIPEDIA_DUMP = re.compile(rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<mediawiki\b")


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
    """A few megabytes at a time, cut at a line feed or, within a huge line, at a space.

    Carriage returns arrive as line feeds, so there may be extra empty lines.
    """
    rest = ""
    for piece in _read_articles(path) if _is_wikipedia_dump(path) else stream_text(path, encoding):
        rest += piece.replace("\r", "\n")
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


def _is_wikipedia_dump(path: Path) -> bool:
    with closing(read_bytes(path, 1024)) as blocks:
        return _WIKIPEDIA_DUMP.match(next(blocks, b"")) is not None


def _read_articles(path: Path) -> Iterator[str]:
    from gensim.corpora.wikicorpus import extract_pages, filter_wiki

    with open_binary(path) as stream:
        try:
            for _title, markup, _page_id in extract_pages(stream, filter_namespaces=("0",)):
                if markup and markup[:9].upper() != "#REDIRECT":
                    yield filter_wiki(markup) + "\n"
        except (ParseError, ValueError, AttributeError) as error:
            raise KeeError(f"{path} is not a whole Wikipedia dump ({error}). Download it again.") from None
