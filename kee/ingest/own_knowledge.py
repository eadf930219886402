"""Users' own knowledge: a table of facts, a thesaurus with a column for each relation, or a synonym list."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain, combinations, product, repeat
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from kee.errors import KeeError
from kee.facts import (
    ANTONYM,
    IS_A,
    KNOWN_RELATIONS,
    RELATED_TO,
    SYNONYM,
    Reading,
    make_facts,
    merge,
    normalised,
    relation_name,
)
from kee.ingest.settings import IngestSettings
from kee.tables import Column, Row, Sheet, is_number

MAX_SYNONYMS = 500
_PROSE_WORDS = 4  # terms are shorter than this, on average
_HEAD = Column("head", "(head)?(word|term)[1a]?|subject|source|start|from|concept|preferred(term)?")
_RELATION = Column("relation", "(relation|relationship|rel|link|edge)(type|name)?|predicate|type")
_TAIL = Column("tail", "tail(word|term)|(word|term)[2b]|object|target|end|to|relatedterm|otherterm")
_WEIGHT = Column("weight", "score|strength|confidence", numeric=True, required=False)
_FACT_COLUMNS = (_HEAD, _RELATION, _TAIL, _WEIGHT)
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
_ANY_LIST = Column("list of terms", "|".join(column.pattern for column in _LISTS.values()))

Triple = tuple[str, str, str]


def read_own_knowledge(path: Path, settings: IngestSettings) -> Reading:
    sheet = Sheet(path, settings.encoding)
    if settings.format == "table" or sheet.header(_FACT_COLUMNS):
        return _read_facts(sheet, settings.cased)
    if sheet.separator == " " and any(
        re.search(r"=>|[,:]$", cell) for _, row in sheet.rows[:200] for cell in row
    ):
        sheet = Sheet(path, settings.encoding, spaces=False)
    if header := sheet.header((_HEAD, _ANY_LIST)):
        return _read_thesaurus(sheet, header, settings.cased)
    if settings.format == "auto" and _holds_facts(sheet):
        return _read_facts(sheet, settings.cased)
    return _read_synonyms(sheet, settings.cased)


def reading_of(triples: Iterable[Triple], skipped: Counter[str], cased: bool) -> Reading:
    head, relation, tail = list(zip(*triples, strict=True)) or ((), (), ())
    return _own_reading(make_facts(head, relation, tail), skipped, cased)


def synonym_pairs(terms: list[str], where: str) -> list[Triple]:
    if len(terms) > MAX_SYNONYMS:
        raise KeeError(f"{where}: {len(terms):,} synonyms are too many. Keep a group to {MAX_SYNONYMS}.")
    return [(one, SYNONYM, other) for one, other in combinations(terms, 2)]


def _own_reading(facts: pa.Table, skipped: Counter[str], cased: bool) -> Reading:
    relations = facts["relation"].combine_chunks().dictionary_encode()
    spellings: dict[str, str] = {}
    names = map(relation_name, relations.dictionary.to_pylist())
    names_once = pa.array([spellings.setdefault(name.casefold(), name) for name in names], pa.string())
    head, tail = normalised(facts["head"], cased), normalised(facts["tail"], cased)
    facts = make_facts(head, names_once.take(relations.indices), tail, weight=facts["weight"])
    named = facts.filter((pc.field("head") != "") & (pc.field("tail") != ""))
    # A word as its own antonym is a mistake that `kee audit` should show, so it stays.
    kept = named.filter((pc.field("head") != pc.field("tail")) | (pc.field("relation") == ANTONYM))
    dropped = Counter(
        {"empty term": len(facts) - len(named), "same word at both ends": len(named) - len(kept)}
    )
    return merge(kept, skipped + dropped, keep_loops=True)


def _read_facts(sheet: Sheet, cased: bool) -> Reading:
    table = sheet.table(_FACT_COLUMNS)
    head, relation, tail, weight = table.values.columns
    table.refuse(pc.less_equal(weight, 0), weight, "the weight is {}. Give one above 0, or remove the row.")
    if not sheet.header(_FACT_COLUMNS):
        if relation[0].as_py().lower() in ("relation", "relationship", "predicate"):
            raise table.error(0, "the header should name head, relation, tail. Rename them.")
        for line, cells in sheet.rows:
            if len(cells) > 3 and line >= table.lines[0] and not all(map(is_number, _filled(cells)[3:])):
                raise KeeError(
                    f"{sheet.path}, line {line}: there is more than head, relation, tail and weight. "
                    "Add a header, or put quotation marks around phrases."
                )
    return _own_reading(make_facts(head, relation, tail, weight=weight.fill_null(1.0)), Counter(), cased)


def _holds_facts(sheet: Sheet) -> bool:
    """With no header: facts if the middle column names relations, else synonyms, or an error if unclear."""
    rows = [terms for _, cells in sheet.rows[:1000] if len(terms := _filled(cells)) > 1]
    triples = [row for row in rows if len(row) == 3 or (len(row) == 4 and is_number(row[3]))]
    known = [sum(relation_name(row[place]) in KNOWN_RELATIONS for row in triples) for place in range(3)]
    if 2 * len(triples) > len(rows) and known[1] > max(known[0], known[2], len(triples) // 10):
        return True
    terms = [term for row in rows for term in row]
    if any(term[0] in "{<" for term in terms[:3]) or " ".join(terms).count(" ") > _PROSE_WORDS * len(terms):
        reason = "looks like prose or markup"
    elif terms and sheet.separator == " ":
        reason = "has only spaces between its words"
    elif sheet.header((_HEAD, _TAIL)) or any(is_number(row[-1]) for row in rows[-1:] if len(row) > 2):
        reason = "names no relation"
    elif any("=>" in term or ": " in term for term in terms):
        return False
    elif len(triples) > 0.9 * len(rows) or 2 * len({row[1] for row in triples}) < len(triples) - 2:
        reason = "may hold facts or groups of three synonyms"
    else:
        return False
    raise KeeError(
        f"{sheet.path} {reason}. Give facts the header head,relation,tail, "
        "or read each row as synonyms with --format synonyms."
    )


def _read_thesaurus(sheet: Sheet, header: Row, cased: bool) -> Reading:
    """One term a row, under a header such as term, synonyms, antonyms. A cell may list several terms."""
    header_line, headings = header
    term = next(place for place, heading in enumerate(headings) if _HEAD.is_headed(heading))
    relations = [next((name for name in _LISTS if _LISTS[name].is_headed(cell)), "") for cell in headings]
    triples, skipped = list[Triple](), Counter[str]()
    for line, cells in sheet.rows:
        if line > header_line:
            word = "".join(cells[term : term + 1])
            # An unquoted list in the last column runs on past the header.
            found = [
                (other, IS_A, word) if relation == _NARROWER else (word, relation, other)
                for cell, relation in zip(cells, chain(relations, repeat(relations[-1])), strict=False)
                if relation
                for other in _filled(re.split(r"[;|\n]|,(?!\d)", cell))
            ]
            skipped["term with nothing beside it"] += not found
            triples += found
    return reading_of(triples, skipped, cased)


def _read_synonyms(sheet: Sheet, cased: bool) -> Reading:
    """A group a line. In `a, b => c` and `a: b, c` the terms are tied only across the mark."""
    header = sheet.header((_HEAD, _TAIL))
    triples, skipped = list[Triple](), Counter[str]()
    for line, cells in sheet.rows:
        if header is None or line > header[0]:
            text = "\n".join(_filled(cells))
            sides = [_filled(side.split("\n")) for side in re.split(r"=>|:(?=\s)", text, maxsplit=1)]
            found = synonym_pairs([term for side in sides for term in side], f"{sheet.path}, line {line}")
            if len(sides) == 2:
                found = [(one, SYNONYM, other) for one, other in product(*sides)]
            skipped["term with nothing beside it"] += not found
            triples += found
    return reading_of(triples, skipped, cased)


def _filled(cells: Iterable[str]) -> list[str]:
    return [term for cell in cells if (term := cell.strip())]
