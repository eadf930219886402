"""The one tokeniser, shared by corpora, the graph and problems."""

import re
import unicodedata
from typing import NamedTuple

import regex

TOKENISER_VERSION = 2
"""Raise it with any change here or in how corpora are read, so that token caches are rebuilt."""

# A token never holds white space, which lets the corpus reader tokenise each distinct chunk only once.
_LETTERS = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*+"
_JOINER = r"['’ʼ_\N{SOFT HYPHEN}\N{WORD JOINER}‐‑-]|(?<=\d)[.,](?=\d)"
_TOKEN = regex.compile(rf"{_LETTERS}(?:(?:{_JOINER}){_LETTERS})*+")
_FULL_WIDTH, _LIGATURES = range(0xFF01, 0xFF5F), range(0xFB00, 0xFB07)
_PLAIN = str.maketrans("’‘ʼ“”‐‑", "'''\"\"--", "\xad\u200b\u2060\ufeff") | {
    code: unicodedata.normalize("NFKC", chr(code)) for code in (*_FULL_WIDTH, *_LIGATURES)
}
_UNUSUAL = re.compile(f"[{''.join(map(chr, _PLAIN))}]")


class Token(NamedTuple):
    word: str
    start: int
    end: int


def plainly(text: str) -> str:
    """Composed accents, straight quotes, no invisible marks, ligatures or full-width letters."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _UNUSUAL.sub(lambda found: found[0].translate(_PLAIN), text))


def normalise(name: str, cased: bool = False) -> str:
    """The one spelling of a word or phrase: `plainly`, in lower case, with single spaces."""
    if not cased:
        name = name.lower()
    if name.isascii() and name.isalnum():
        return name
    return " ".join(plainly(name).replace("_", " ").split())


def tokenise(text: str, cased: bool = False) -> list[str]:
    """Keeps "crohn's", "x-ray", "b12" and "20.00" whole, reads new_york as "new york", drops punctuation."""
    return [normalise(match, cased) for match in _TOKEN.findall(text)]


def find_tokens(text: str, cased: bool = False) -> list[Token]:
    """`tokenise`, with offsets that slice `text`."""
    return [Token(normalise(match[0], cased), *match.span()) for match in _TOKEN.finditer(text)]
