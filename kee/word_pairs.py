"""Tables whose first two columns are words: similarity sets and lists of pairs to hold out."""

import re
from collections.abc import Sequence
from pathlib import Path

from kee.facts import normalised, typed_terms
from kee.files import DEFAULT_ENCODING, regular_file
from kee.table_numbers import is_number
from kee.tables import Column, Table, read_table

WORD_COLUMNS = (
    Column("word1", "w1|term1|worda|firstword"),
    Column("word2", "w2|term2|wordb|secondword"),
)
_PART_OF_SPEECH = re.compile(r"-[nvjar]$", re.IGNORECASE)


def read_word_pairs(path: Path, encoding: str = DEFAULT_ENCODING) -> list[tuple[str, str]]:
    """A pair such as "dr., doctor" comes in both spellings, since a graph may hold either."""
    table = read_table(regular_file(path), WORD_COLUMNS, encoding)
    pairs = pairs_in(table)
    if len(pairs) > 1 and all(is_number(second) for _, second in pairs[1:]):
        raise table.error(1, "the second column holds numbers. Give two columns of words.")
    written, bare = (
        zip(*(spelled(words).to_pylist() for words in zip(*pairs, strict=True)), strict=True)
        for spelled in (normalised, typed_terms)
    )
    return pairs + [other for pair, other in zip(written, bare, strict=True) if other != pair]


def pairs_in(table: Table) -> list[tuple[str, str]]:
    """As written, but for MEN's suffixes. They go only where most words have one, to spare "vitamin-a"."""
    first, second = (table.values[column.name].to_pylist() for column in WORD_COLUMNS)
    if _mostly_suffixed(first + second):
        first, second = ([_PART_OF_SPEECH.sub("", word) for word in words] for words in (first, second))
    return list(zip(first, second, strict=True))


def _mostly_suffixed(words: Sequence[str]) -> bool:
    return 2 * sum(_PART_OF_SPEECH.search(word) is not None for word in words) > len(words)
