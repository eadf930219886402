"""Lists of terms: a thesaurus with a column for each relation, or synonyms with a group on each row."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, repeat

from kee.facts import ANTONYM, IS_A, RELATED_TO, SYNONYM, Reading
from kee.ingest.own_facts import Group, Triple, reading_of, synonym_facts
from kee.ingest.settings import IngestSettings
from kee.table_rows import Row
from kee.tables import Column, Sheet

HEAD = Column("head", "(head)?(word|term)[1a]?|subject|source|start|from|concept|preferred(term)?")
TAIL = Column("tail", "tail(word|term)|(word|term)[2b]|object|target|end|to|relatedterm|otherterm")
_NARROWER = "narrower"
_LISTS = {
    relation: Column(heading, rf"({heading}|{other})s?(terms?|words?)?\d*")
    for relation, heading, other in [
        (SYNONYM, "synonym", "aliase?"),
        (ANTONYM, "antonym", "opposite"),
        (IS_A, "broader", "hypernym"),
        (_NARROWER, "narrower", "hyponym"),
        (RELATED_TO, "related", "seealso"),
    ]
}
ANY_LIST = Column("list of terms", "|".join(column.pattern for column in _LISTS.values()))
_WITHIN_A_CELL = re.compile(r"[;|\n]|,(?!\d)")
_SIDES = re.compile(r"=>|:(?=\s)")
_ALONE = "term with nothing beside it"


def read_thesaurus(sheet: Sheet, header: Row, cased: bool) -> Reading:
    """One term a row, under a header such as term, synonyms, antonyms. A cell may list several terms."""
    term = next(place for place, heading in enumerate(header[1]) if HEAD.is_headed(heading))
    relations = [next((name for name in _LISTS if _LISTS[name].is_headed(cell)), "") for cell in header[1]]
    skipped = left_out(sheet, header)

    def triples() -> Iterator[Triple]:
        for _, cells in sheet.below(header):
            word = "".join(cells[term : term + 1])
            # An unquoted list in the last column runs on past the header.
            found = [
                (other, IS_A, word) if relation == _NARROWER else (word, relation, other)
                for cell, relation in zip(cells, chain(relations, repeat(relations[-1])), strict=False)
                if relation
                for other in filled(_WITHIN_A_CELL.split(cell))
            ]
            skipped[_ALONE] += not found
            yield from found

    return reading_of(triples(), skipped, cased)


def read_synonyms(sheet: Sheet, settings: IngestSettings) -> Reading:
    """A group a row. In `a, b => c` and `a: b, c` the terms are tied only across the mark."""
    header = sheet.header((HEAD, TAIL)) or next(filter(_names_synonyms, sheet.top[:3]), None)
    listed, groups = holds_lists(sheet), []
    for line, cells in sheet.below(header):
        terms = filled(cells)
        if listed:
            sides = [terms[:1], filled(_WITHIN_A_CELL.split("\n".join(terms[1:])))]
        else:
            sides = [filled(side.split("\n")) for side in _SIDES.split("\n".join(terms), maxsplit=1)]
        if settings.format == "headwords" and len(sides) == 1:
            sides = [terms[:1], terms[1:]]
        groups.append(Group(f"line {line}", *sides))
    skipped = left_out(sheet, header) + Counter({_ALONE: sum(not group.size for group in groups)})
    return reading_of(synonym_facts(sheet.path, groups), skipped, settings.cased)


def holds_lists(sheet: Sheet) -> bool:
    """Whether rows are a term, a tab and then a list, as in "big<TAB>large, huge"."""
    rows = [terms for _, cells in sheet.top if len(terms := filled(cells)) > 1]
    lists = sum(_WITHIN_A_CELL.search(terms[1]) is not None for terms in rows)
    return sheet.rows.separator == "\t" and set(map(len, rows)) == {2} and 3 * lists > len(rows)


def left_out(sheet: Sheet, header: Row | None) -> Counter[str]:
    """Rows that were taken for titles, though they are as wide as the data, are counted."""
    top, width = (header[0], len(filled(header[1]))) if header else (0, 0)
    above = sum(line < top and len(filled(cells)) >= width for line, cells in sheet.top)
    return Counter({"row above the header": above})


def filled(cells: Iterable[str]) -> list[str]:
    return [term for cell in cells if (term := cell.strip())]


def _names_synonyms(row: Row) -> bool:
    return len(headings := filled(row[1])) > 1 and all(map(_LISTS[SYNONYM].is_headed, headings))
