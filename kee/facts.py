"""Facts: what every source is read into, and what the graph is built from."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kee.text import normalise, plainly

WORD = "Word"
SYNSET = "Synset"

ANTONYM = "Antonym"
CAUSES = "Causes"
FORM_OF = "FormOf"
HYPERNYM = "Hypernym"
IS_A = "IsA"
RELATED_TO = "RelatedTo"
SENSE = "Sense"
SIMILAR_TO = "SimilarTo"
SYNONYM = "Synonym"

# fmt: off
CONCEPTNET_RELATIONS = (
    ANTONYM, "AtLocation", "CapableOf", CAUSES, "CausesDesire", "CreatedBy", "DefinedAs", "DerivedFrom",
    "Desires", "DistinctFrom", "Entails", "EtymologicallyDerivedFrom", "EtymologicallyRelatedTo", FORM_OF,
    "HasA", "HasContext", "HasFirstSubevent", "HasLastSubevent", "HasPrerequisite", "HasProperty",
    "HasSubevent", "InstanceOf", IS_A, "LocatedNear", "MadeOf", "MannerOf", "MotivatedByGoal",
    "NotCapableOf", "NotDesires", "NotHasA", "NotHasProperty", "NotIsA", "NotMadeOf", "NotUsedFor",
    "ObstructedBy", "PartOf", "ReceivesAction", RELATED_TO, SIMILAR_TO, "SymbolOf", SYNONYM, "UsedFor",
)
WORDNET_RELATIONS = (
    SENSE, HYPERNYM, "InstanceOf", SIMILAR_TO, CAUSES, "Entails", "Category", "PartOf", "MemberOf",
    "MadeOf", "AlsoSee", "VerbGroup", "Attribute", ANTONYM, "DerivedFrom", "PertainsTo", FORM_OF,
)
SYMMETRIC = frozenset({
    ANTONYM, "Attribute", "DistinctFrom", "EtymologicallyRelatedTo", "LocatedNear", RELATED_TO, SIMILAR_TO,
    SYNONYM, "VerbGroup",
})
# fmt: on
KNOWN_RELATIONS = tuple(sorted({*CONCEPTNET_RELATIONS, *WORDNET_RELATIONS}))
NEGATIVE = frozenset({ANTONYM, "DistinctFrom", *(name for name in KNOWN_RELATIONS if name.startswith("Not"))})

_OTHER_NAMES = {
    SYNONYM: "syn synonyms synonymof issynonymof synonymous sameas",
    ANTONYM: "ant antonyms antonymof isantonymof opposite opposites oppositeof",
    IS_A: "isan broader kindof typeof subclassof",
    RELATED_TO: "related",
    SIMILAR_TO: "similar",
}
_SPELLINGS = {name.lower(): name for name in KNOWN_RELATIONS} | {
    other: name for name, others in _OTHER_NAMES.items() for other in others.split()
}

FACT_SCHEMA = pa.schema(
    [
        ("head", pa.string()),  # a normalised word or phrase, or a synset's id
        ("relation", pa.string()),
        ("tail", pa.string()),
        ("weight", pa.float64()),
        ("head_label", pa.string()),  # WORD or SYNSET
        ("tail_label", pa.string()),
        ("cause_role", pa.string()),  # such as "active-positive"; "" where the source gives no roles
        ("effect_role", pa.string()),
        ("count", pa.int64()),  # how often the source saw the fact
    ]
)
IDENTITY = ["relation", "head_label", "head", "tail_label", "tail", "cause_role", "effect_role"]

Names: TypeAlias = "Sequence[str] | pa.Array | pa.ChunkedArray"
Numbers: TypeAlias = "float | Sequence[float] | pa.Array | pa.ChunkedArray"


@dataclass(frozen=True)
class Reading:
    """One source, whole, with duplicates merged: rows == len(facts) + sum(skipped.values())."""

    facts: pa.Table
    rows: int
    skipped: Counter[str] = field(default_factory=Counter)


def relation_name(typed: str) -> str:
    """kee's name for a relation that it knows, however spelled; any other stays as typed."""
    return _SPELLINGS.get(re.sub(r'^/r/|[\s_."-]', "", normalise(typed)), " ".join(plainly(typed).split()))


def is_negative(relation: str) -> bool:
    """Whether the relation says that its ends differ, as "NotUsedFor" and a user's "not sold in" do."""
    return relation in NEGATIVE or re.match(r"(?i:not)[ _-]|[Nn]ot[A-Z]", relation) is not None


def normalised(names: Names, cased: bool = False) -> pa.Array:
    """`normalise` for a column. Only names that are not plain ASCII words pass through Python."""
    column = _column(names, pa.string(), len(names))
    column = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
    unusual = pc.invert(pc.match_substring_regex(column, r"^[!-^`-~]+([ _][!-^`-~]+)*$"))
    plain = pc.replace_substring(column if cased else pc.ascii_lower(column), "_", " ")
    mended = [normalise(name, cased) for name in column.filter(unusual).to_pylist()]
    return pc.replace_with_mask(plain, unusual, pa.array(mended, pa.string()))


def typed_terms(terms: Names, cased: bool = False) -> pa.Array:
    """`normalised`, less quotation marks and a last full stop, as tokens are. "u.s." keeps its own."""
    column = normalised(terms, cased)
    if not pc.any(pc.or_(pc.ends_with(column, "."), pc.ends_with(column, '"'))).as_py():
        return column
    bare = pc.replace_substring_regex(column, '^" ?([^"]*[^" ]) ?"$', r"\1")
    return pc.replace_substring_regex(bare, r"^([^.]*\pL)\.$", r"\1")


def make_facts(
    head: Names,
    relation: Names,
    tail: Names,
    *,
    weight: Numbers = 1.0,
    count: Numbers = 1,
    head_label: Names = WORD,
    tail_label: Names = WORD,
    cause_role: Names = "",
    effect_role: Names = "",
) -> pa.Table:
    """Each argument but `head` is a column, or one value for every fact. Names are taken as given."""
    given = (head, relation, tail, weight, head_label, tail_label, cause_role, effect_role, count)
    columns = [_column(cells, entry.type, len(head)) for cells, entry in zip(given, FACT_SCHEMA, strict=True)]
    return pa.Table.from_arrays(columns, schema=FACT_SCHEMA)


def merge(facts: pa.Table, skipped: Counter[str] | None = None, keep_loops: bool = False) -> Reading:
    """One row for each fact, with its greatest weight and its total count, in order of first sight.

    The ends of a symmetric relation are put in order first. `skipped` counts rows already left out.
    """
    skipped = Counter(skipped or {})
    rows = len(facts) + skipped.total()
    if not keep_loops:
        facts = facts.filter(pc.not_equal(facts["head"], facts["tail"]))
        skipped["same word at both ends"] += rows - skipped.total() - len(facts)
    head, tail = facts["head"], facts["tail"]
    turned = pc.and_(pc.is_in(facts["relation"], pa.array(sorted(SYMMETRIC))), pc.greater(head, tail))
    for name, values in (("head", pc.if_else(turned, tail, head)), ("tail", pc.if_else(turned, head, tail))):
        facts = facts.set_column(FACT_SCHEMA.get_field_index(name), name, values)
    # Grouping by numbers takes a fraction of the memory that grouping by seven strings does.
    codes = {name: pc.index_in(facts[name], pc.unique(facts[name])) for name in IDENTITY}
    coded = pa.table(
        {**codes, "row": np.arange(len(facts)), "weight": facts["weight"], "count": facts["count"]}
    )
    totals = [("row", "min"), ("weight", "max"), ("count", "sum")]
    groups = (
        coded.group_by(IDENTITY, use_threads=False)
        .aggregate(totals)
        .drop_columns(IDENTITY)
        .sort_by("row_min")
    )
    merged = facts.select(IDENTITY).take(groups["row_min"])
    merged = merged.append_column("weight", groups["weight_max"]).append_column("count", groups["count_sum"])
    skipped["duplicate"] += len(facts) - len(merged)
    return Reading(merged.select(FACT_SCHEMA.names), rows, +skipped)


def _column(values: "Names | Numbers", kind: pa.DataType, length: int) -> pa.Array:
    if isinstance(values, str | int | float):
        return pa.repeat(pa.scalar(values, kind), length)
    return values.cast(kind) if isinstance(values, pa.Array | pa.ChunkedArray) else pa.array(values, kind)
