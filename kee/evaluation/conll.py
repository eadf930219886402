"""Coreference files in CoNLL-2012 columns (OntoNotes, LitBank), as pairs for fitting or as raw text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from kee.archives import read_members
from kee.errors import KeeError, prefixed
from kee.files import decode, files_below, whole_lines, with_line_feeds
from kee.limits import MAX_CHOICES, MAX_ROW_CHARACTERS
from kee.solvers.mentions import Span
from kee.solvers.pairs import Pair, Passage
from kee.solvers.salience.pronouns import FAMILY
from kee.text import tokenise

_SENTENCES = 3
_WORD_COLUMN = 3
_BRACKET = re.compile(r"(\()?(\d+)(\))?")
_COREFERENCE = re.compile(r"(?:\|?(?:\(\d++\)?|\d++\)))*+")
_CLITIC = re.compile(r"(?i)['’](s|d|ll|re|ve|m)|n['’]t")
_ESCAPED_MARK = re.compile(r"-[LR][RSC]B-")
_CLOSING = re.compile(r"[.,;:!?)\]”’]+")
_OPENING = ("(", "[", "“", "‘")


class _Mention(NamedTuple):
    span: Span
    sentence: int
    entity: str


class MarkedText(NamedTuple):
    name: str
    text: str
    mentions: dict[tuple[int, int], str]
    """From where each starts and ends, in characters, to its entity."""


def read_conll(path: Path, encoding: str) -> Iterator[Passage]:
    """`path` is a file, or a folder or archive of files whose names end in "conll"."""
    for document in _documents(path, encoding):
        with prefixed(path):
            pairs = list(_pronoun_pairs(document.words, sorted(document.mentions)))
        yield Passage(document.words, pairs)


def read_marked_texts(path: Path, encoding: str) -> Iterator[MarkedText]:
    """Each document as running text, with no sign of its tokens or sentences."""
    for document in _documents(path, encoding):
        if document.pieces:
            yield MarkedText(document.name, "".join(document.pieces), document.marked)


def _documents(path: Path, encoding: str) -> Iterator["_Document"]:
    for name, blocks in _texts(path, encoding):
        document = _Document()
        lines = (line.strip() for block in blocks for line in block.removesuffix("\n").split("\n"))
        for number, line in enumerate(lines, 1):
            try:
                if line.lower().startswith(("#begin", "#end")):
                    if any(document.unclosed.values()):
                        raise ValueError("the document ends within a mention")
                    yield document
                    document = _Document(begun=line.lower().startswith("#begin"))
                elif not line:
                    document.end_sentence()
                elif not line.startswith("#"):
                    document.add(line)
            except ValueError as error:
                raise KeeError(f"{name}, line {number}: {error}. Give a whole CoNLL-2012 file.") from None
        if document.begun or any(document.unclosed.values()):
            raise KeeError(f"{name} is cut short: its last document does not end. Get a whole copy of it.")
        yield document


class _Document:
    def __init__(self, begun: bool = False) -> None:
        self.begun, self.name = begun, ""
        self.words: list[str] = []
        self.mentions: list[_Mention] = []
        self.unclosed: dict[str, list[tuple[int, int]]] = defaultdict(list)
        self.sentence = self.sentence_start = 0
        self.pieces: list[str] = []
        self.marked: dict[tuple[int, int], str] = {}
        self.length = 0
        self.in_quotation = self.after_opening = False

    def end_sentence(self) -> None:
        self.sentence += len(self.words) > self.sentence_start
        self.sentence_start = len(self.words)

    def add(self, line: str) -> None:
        columns = line.split()
        if len(columns) <= _WORD_COLUMN + 1 or not columns[_WORD_COLUMN - 1].isdecimal():
            raise ValueError("this is not a row of document, part, word number, word and coreference")
        if not _COREFERENCE.fullmatch(columns[-1]) and re.search(r"\d[()|]|\(\d", columns[-1]):
            raise ValueError(f"the last column, {columns[-1]!r:.40}, is not of the form (1|(2) or 1)")
        word, start = columns[_WORD_COLUMN], len(self.words)
        self.name, offset = columns[0], self._write(word)
        # kee's tokeniser keeps "Tom's" and "don't" whole, where these files split them.
        if self.words and _CLITIC.fullmatch(word):
            self.words[-1] += word.replace("’", "'")
        elif not _ESCAPED_MARK.fullmatch(word):
            self.words += tokenise(word, cased=True)
        for opens, entity, closes in _BRACKET.findall(columns[-1]):
            if opens:
                self.unclosed[entity].append((start, offset))
            if closes:
                if not self.unclosed[entity]:
                    raise ValueError(f"mention {entity} ends but never began")
                first_word, first_character = self.unclosed[entity].pop()
                self.mentions.append(_Mention(Span(first_word, len(self.words)), self.sentence, entity))
                self.marked[first_character, self.length] = entity

    def _write(self, word: str) -> int:
        """Add a word to the running text, spaced as a printer would, and return where it starts."""
        self.in_quotation ^= word == '"'
        closes = (
            (word == '"' and not self.in_quotation) or _CLOSING.fullmatch(word) or _CLITIC.fullmatch(word)
        )
        space = "" if closes or self.after_opening or not self.pieces else " "
        self.after_opening = word in _OPENING or (word == '"' and self.in_quotation)
        self.pieces.append(space + word)
        self.length += len(space + word)
        return self.length - len(word)


def _pronoun_pairs(words: list[str], mentions: list[_Mention]) -> Iterator[Pair]:
    """Each third-person pronoun with the earlier mentions in its sentence and the two before."""
    recent: list[_Mention] = []
    for mention in mentions:
        recent = [other for other in recent if mention.sentence - other.sentence < _SENTENCES]
        if len(recent) > MAX_CHOICES:
            raise KeeError(
                f"Over {MAX_CHOICES:,} mentions stand within {_SENTENCES} sentences. "
                "Put an empty line after each sentence."
            )
        start, end = mention.span
        if end == start + 1 and words[start].lower().partition("'")[0] in FAMILY:
            for other in recent:
                if other.span.end <= start:
                    yield Pair(mention.span, other.span, other.entity == mention.entity)
        recent.append(mention)


def _texts(path: Path, encoding: str) -> Iterator[tuple[str, Iterable[str]]]:
    """Each file's name, and its text in blocks of whole lines."""
    if path.is_dir():
        for name in _conll_names(path, map(str, files_below(path))):
            yield name, whole_lines(Path(name), encoding, MAX_ROW_CHARACTERS)
    elif (members := read_members(path, _is_conll)) is None:
        yield str(path), whole_lines(path, encoding, MAX_ROW_CHARACTERS)
    else:
        for name in _conll_names(path, members):
            place = f"{name} in {path}"
            yield place, ["".join(with_line_feeds(decode([members[name]], place, encoding)))]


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
