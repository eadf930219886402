"""CauseCom: tables of causes and effects, as `kee mine` writes them or as plain cause, effect, count rows."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kee.bundled import DATA
from kee.causality import causal_strength
from kee.facts import CAUSES, Reading, make_facts, merge, typed_terms
from kee.ingest.settings import IngestSettings
from kee.tables import Column, Sheet, Table

BUNDLED = DATA / "causecom.tsv.xz"
ROLES = ("active-positive", "active-negative", "passive-positive", "passive-negative")

_PLAIN = (
    Column("cause", "causes|causeword|head"),
    Column("effect", "effects|effectword|result|tail"),
    Column("count", "counts|freq|frequency|n", numeric=True, required=False, whole=True),
)
_WITH_HEADER = (
    *_PLAIN,
    Column("cause_role", "causerole", required=False),
    Column("effect_role", "effectrole", required=False),
    Column("strength", "weight|score", numeric=True, required=False),
)
_MINED = tuple(_WITH_HEADER[place] for place in (0, 3, 1, 4, 2, 5))


def read_causecom(source: Path | None = None, settings: IngestSettings | None = None) -> Reading:
    """With no source, the table bundled with kee. Strengths that the table lacks come from its counts."""
    settings = settings or IngestSettings()
    sheet = Sheet(source or BUNDLED, settings.encoding, decimals=settings.decimal_mark)
    if sheet.header(_PLAIN):
        table = sheet.table(_WITH_HEADER)
    else:
        has_roles = any(cell.strip().lower() in ROLES for _, cells in sheet.top[:20] for cell in cells)
        table = sheet.table(_MINED if has_roles else _PLAIN)
        first = [table.values[end][0].as_py() for end in ("cause", "effect")]
        if all(any(column.is_headed(cell) for column in _WITH_HEADER) for cell in first):
            raise table.error(0, "the header should name cause and effect. Add the missing column.")
    counts, strengths = table.values["count"].fill_null(1.0), _optional(table, "strength", pa.float64())
    unusable = pc.or_(
        pc.not_equal(pc.floor(counts), counts), pc.or_(pc.less(counts, 1), pc.greater(counts, 1e12))
    )
    table.refuse(unusable, counts, "the count {} is not a whole number from 1 to 10^12. Correct it.")
    table.refuse(pc.less_equal(strengths, 0), strengths, "the strength {} is not above 0. Correct it.")
    reading = merge(
        make_facts(
            _words(table, "cause"),
            CAUSES,
            _words(table, "effect"),
            weight=strengths,
            count=counts,
            cause_role=_roles(table, "cause_role"),
            effect_role=_roles(table, "effect_role"),
        )
    )
    return Reading(_weighted(reading.facts), reading.rows, reading.skipped)


def _optional(table: Table, name: str, kind: pa.DataType) -> pa.Array:
    return table.values[name] if name in table.values.column_names else pa.nulls(len(table.values), kind)


def _words(table: Table, name: str) -> pa.Array:
    words = typed_terms(table.values[name])
    table.refuse(pc.equal(words, ""), table.values[name], f"the {name} {{}} is no word. Correct it.")
    return words


def _roles(table: Table, name: str) -> pa.Array:
    typed = _optional(table, name, pa.string()).fill_null("")
    roles = pc.replace_substring_regex(typed_terms(typed), r"\PL+", "-")
    unknown = pc.invert(pc.is_in(roles, pa.array([*ROLES, ""])))
    table.refuse(unknown, typed, f"{{}} is not a role. Choose from {', '.join(ROLES)}.")
    return roles


def _weighted(facts: pa.Table) -> pa.Table:
    counts = facts["count"].to_numpy().astype(np.float64)
    ends = [facts[end].combine_chunks().dictionary_encode().indices.to_numpy() for end in ("head", "tail")]
    as_cause, as_effect = (np.bincount(end, counts)[end] for end in ends)
    strengths = causal_strength(counts, as_cause * as_effect / counts.sum())
    place = facts.schema.get_field_index("weight")
    return facts.set_column(place, "weight", pc.coalesce(facts["weight"], pa.array(strengths)))
