"""The one tokeniser, shared by corpora, the graph and problems."""

import unicodedata
from typing import NamedTuple

import regex

TOKENISER_VERSION = 1
"""Raise it with any change here, so that token caches are rebuilt."""

# A token never holds white space, which lets the corpus reader tokenise each distinct chunk only once.
_LETTERS = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*+"
_JOINER = r"['’ʼ_‐‑-]|(?<=\d)[.,](?=\d)"
_TOKEN = regex.compile(rf"{_LETTERS}(?:(?:{_JOINER}){_LETTERS})*+")
_PLAIN_MARKS = str.maketrans("’‘ʼ‐‑_", "'''-- ")


class Token(NamedTuple):
    word: str
    start: int
    end: int


def normalise(name: str, cased: bool = False) -> str:
    """The one spelling of a word or phrase: lower case, composed accents, plain apostrophes, spaces."""
    if not cased:
        name = name.lower()
    if name.isascii() and name.isalnum():
        return name
    return " ".join(unicodedata.normalize("NFC", name).translate(_PLAIN_MARKS).split())


def tokenise(text: str, cased: bool = False) -> list[str]:
    """Keeps "crohn's", "x-ray", "b12" and "20.00" whole, reads new_york as "new york", drops punctuation."""
    return [normalise(match, cased) for match in _TOKEN.findall(text)]


def find_tokens(text: str, cased: bool = False) -> list[Token]:
    """`tokenise`, with offsets that slice `text`."""
    return [Token(normalise(match[0], cased), *match.span()) for match in _TOKEN.finditer(text)]
