"""Users' own tables: which kind a file is, and the reader of those that hold a fact on each row."""

import re
from pathlib import Path

import pyarrow.compute as pc

from kee.errors import KeeError
from kee.facts import KNOWN_RELATIONS, Reading, make_facts, relation_name
from kee.ingest import thesauri
from kee.ingest.own_facts import own_reading
from kee.ingest.settings import IngestSettings
from kee.ingest.thesauri import HEAD, TAIL, filled
from kee.table_numbers import is_number
from kee.tables import Column, Sheet

_PROSE_WORDS = 4  # terms are shorter than this, on average
_RELATION = Column("relation", "(relation|relationship|rel|link|edge)(type|name)?|predicate|type")
_WEIGHT = Column("weight", "score|strength|confidence", numeric=True, required=False)
_FACT_COLUMNS = (HEAD, _RELATION, TAIL, _WEIGHT)


def read_own_knowledge(path: Path, settings: IngestSettings) -> Reading:
    sheet = Sheet(path, settings.encoding, decimals=settings.decimal_mark)
    if settings.format == "table" or sheet.header(_FACT_COLUMNS):
        return _read_facts(sheet, settings.cased)
    if sheet.rows.separator == " " and any(
        re.search(r"=>|[,:]$", cell) for _, cells in sheet.top for cell in cells
    ):
        sheet = Sheet(path, settings.encoding, spaces=False, decimals=settings.decimal_mark)
    if settings.format != "headwords" and (header := sheet.header((HEAD, thesauri.ANY_LIST))):
        return thesauri.read_thesaurus(sheet, header, settings.cased)
    if settings.format == "auto" and _holds_facts(sheet):
        return _read_facts(sheet, settings.cased)
    return thesauri.read_synonyms(sheet, settings)


def _read_facts(sheet: Sheet, cased: bool) -> Reading:
    table, header = sheet.table(_FACT_COLUMNS), sheet.header(_FACT_COLUMNS)
    head, relation, tail, weight = table.values.columns
    table.refuse(pc.less_equal(weight, 0), weight, "the weight is {}. Give one above 0, or remove the row.")
    if not header:
        if relation[0].as_py().lower() in ("relation", "relationship", "predicate"):
            raise table.error(0, "the header should name head, relation, tail. Rename them.")
        for line, cells in sheet.rows:
            if len(cells) > 3 and line >= table.lines[0] and not all(map(is_number, filled(cells)[3:])):
                raise KeeError(
                    f"{sheet.path}, line {line}: there is more than head, relation, tail and weight. "
                    "Add a header, or put quotation marks around phrases."
                )
    facts = make_facts(head, relation, tail, weight=weight.fill_null(1.0))
    return own_reading(facts, thesauri.left_out(sheet, header), cased)


def _holds_facts(sheet: Sheet) -> bool:
    """With no header: facts if the middle column names relations, else synonyms, or an error if unclear."""
    rows = [terms for _, cells in sheet.top if len(terms := filled(cells)) > 1]
    triples = [row for row in rows if len(row) == 3 or (len(row) == 4 and is_number(row[3]))]
    known = [sum(relation_name(row[place]) in KNOWN_RELATIONS for row in triples) for place in range(3)]
    if 2 * len(triples) > len(rows) and known[1] > max(known[0], known[2], len(triples) // 10):
        return True
    terms = [term for row in rows for term in row]
    if thesauri.holds_lists(sheet):
        return False
    if any(term[0] in "{<" for term in terms[:3]) or " ".join(terms).count(" ") > _PROSE_WORDS * len(terms):
        reason = "looks like prose or markup"
    elif terms and sheet.rows.separator == " ":
        reason = "has only spaces between its words"
    elif sheet.header((HEAD, TAIL)) or any(is_number(row[-1]) for row in rows[-1:] if len(row) > 2):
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
