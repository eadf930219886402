"""Coreference files in CoNLL-2012 columns (OntoNotes, LitBank), as pairs for fitting."""

import io
import re
import tarfile
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from kee.corpus import corpus_files
from kee.errors import KeeError
from kee.files import read_text, reading
from kee.solvers.mentions import Span, word_set
from kee.solvers.pairs import Pair, Passage
from kee.text import tokenise

_PRONOUNS = word_set(
    "he him his himself she her hers herself it its itself they them their theirs themselves"
)
_SENTENCES = 3
_WORD_COLUMN = 3
_BRACKET = re.compile(r"(\()?(\d+)(\))?")
_CLITIC = re.compile(r"(?i)['’](s|d|ll|re|ve|m)|n['’]t")
_ESCAPED_MARK = re.compile(r"-[LR][RSC]B-")


class _Mention(NamedTuple):
    span: Span
    sentence: int
    entity: str


def read_conll(path: Path, encoding: str) -> Iterator[Passage]:
    """`path` is a file, or a folder or archive of files whose names end in "conll"."""
    for name, text in _texts(path, encoding):
        document = _Document()
        for number, line in enumerate(text.split("\n"), 1):
            try:
                if line.startswith(("#begin", "#end")):
                    yield document.finish()
                    document = _Document(begun=line.startswith("#begin"))
                elif not line.strip():
                    document.end_sentence()
                elif not line.startswith("#"):
                    document.add(line)
            except ValueError as error:
                raise KeeError(f"{name}, line {number}: {error}. Give a whole CoNLL-2012 file.") from None
        if document.begun or any(document.unclosed.values()):
            raise KeeError(f"{name} is cut short: its last document does not end. Get a whole copy of it.")
        yield document.finish()


class _Document:
    def __init__(self, begun: bool = False) -> None:
        self.begun = begun
        self.words: list[str] = []
        self.mentions: list[_Mention] = []
        self.unclosed: dict[str, list[int]] = defaultdict(list)
        self.sentence = self.sentence_start = 0

    def end_sentence(self) -> None:
        self.sentence += len(self.words) > self.sentence_start
        self.sentence_start = len(self.words)

    def add(self, line: str) -> None:
        columns = line.split()
        if len(columns) <= _WORD_COLUMN + 1 or not columns[_WORD_COLUMN - 1].isdecimal():
            raise ValueError("this is not a row of document, part, word number, word and coreference")
        word, start = columns[_WORD_COLUMN], len(self.words)
        # kee's tokeniser keeps "Tom's" and "don't" whole, where these files split them.
        if self.words and _CLITIC.fullmatch(word):
            self.words[-1] += word.replace("’", "'")
        elif not _ESCAPED_MARK.fullmatch(word):
            self.words += tokenise(word, cased=True)
        for opens, entity, closes in _BRACKET.findall(columns[-1]):
            if opens:
                self.unclosed[entity].append(start)
            if closes:
                if not self.unclosed[entity]:
                    raise ValueError(f"mention {entity} ends but never began")
                span = Span(self.unclosed[entity].pop(), len(self.words))
                self.mentions.append(_Mention(span, self.sentence, entity))

    def finish(self) -> Passage:
        if any(self.unclosed.values()):
            raise ValueError("the document ends within a mention")
        return Passage(self.words, list(_pronoun_pairs(self.words, sorted(self.mentions))))


def _pronoun_pairs(words: list[str], mentions: list[_Mention]) -> Iterator[Pair]:
    """Each third-person pronoun with the earlier mentions in its sentence and the two before."""
    recent: list[_Mention] = []
    for mention in mentions:
        recent = [other for other in recent if mention.sentence - other.sentence < _SENTENCES]
        start, end = mention.span
        if end == start + 1 and words[start].lower().partition("'")[0] in _PRONOUNS:
            for other in recent:
                if other.span.end <= start:
                    yield Pair(mention.span, other.span, other.entity == mention.entity)
        recent.append(mention)


def _texts(path: Path, encoding: str) -> Iterator[tuple[str, str]]:
    if path.is_dir():
        for name in _conll_names(path, map(str, corpus_files([path]))):
            yield name, read_text(Path(name), encoding)
        return
    with reading(path):
        members = _archived(path)
        if members is None:
            yield str(path), read_text(path, encoding)
            return
        for name in _conll_names(path, members):
            yield f"{name} in {path}", io.TextIOWrapper(io.BytesIO(members[name]), encoding).read()


def _archived(path: Path) -> dict[str, bytes] | None:
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as folder:
                return {name: folder.read(name) for name in folder.namelist() if _is_conll(name)}
        if tarfile.is_tarfile(path):
            with tarfile.open(path) as tape:
                files = (member for member in tape if member.isfile() and _is_conll(member.name))
                return {file.name: stream.read() for file in files if (stream := tape.extractfile(file))}
    except (tarfile.TarError, zipfile.BadZipFile) as error:
        raise EOFError(error) from None
    return None


def _is_conll(name: str) -> bool:
    file = PurePosixPath(name).name.lower()
    return not name.endswith("/") and re.fullmatch(r"[^.].*conll(\.(gz|bz2|xz))?", file) is not None


def _conll_names(path: Path, names: Iterable[str]) -> list[str]:
    """OntoNotes holds each document twice, as gold_conll and auto_conll."""
    found = set(filter(_is_conll, names))
    if not found:
        raise KeeError(f'{path} holds no file whose name ends in "conll". Name a CoNLL or JSON Lines file.')
    twins = {name.replace("gold_conll", "auto_conll") for name in found if "gold_conll" in name}
    return sorted(found - twins)
