"""Facts as nodes and edges: the shape that both engines load."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kee.errors import KeeError
from kee.facts import SYNSET, WORD
from kee.limits import MAX_RELATION_CHARACTERS, MAX_RELATIONS, MAX_TERM_BYTES

LABELS = (WORD, SYNSET)
ROLES = ("cause_role", "effect_role")


@dataclass(frozen=True)
class EdgeGroup:
    relation: str
    head_label: str
    tail_label: str
    edges: pa.Table


def checked_facts(facts: pa.Table, known_relations: Iterable[str]) -> pa.Table:
    """Refuse what an engine could not hold, and spell each relation as the graph already does."""
    relations = pc.unique(facts["relation"])
    if len(relations) > MAX_RELATIONS:
        raise KeeError(
            f"The source has {len(relations):,} different relations, and the limit is {MAX_RELATIONS:,}. "
            "Check that its columns are head, relation and tail."
        )
    for column, limit, lengths in (
        ("relation", MAX_RELATION_CHARACTERS, pc.utf8_length),
        ("head", MAX_TERM_BYTES, pc.binary_length),
        ("tail", MAX_TERM_BYTES, pc.binary_length),
    ):
        for name in facts[column].filter(pc.greater(lengths(facts[column]), limit))[:1].to_pylist():
            raise KeeError(f"The {column} {name[:40]!r}... is over {limit:,} characters long. Shorten it.")
    spellings = {name.casefold(): name for name in known_relations}
    respelled = pa.array([spellings.setdefault(name.casefold(), name) for name in relations.to_pylist()])
    if not len(facts) or respelled == relations:
        return facts
    column = respelled.take(pc.index_in(facts["relation"], relations))
    return facts.set_column(facts.schema.get_field_index("relation"), "relation", column)


def with_kb(bases: Mapping[str, pa.Table]) -> pa.Table:
    """The facts of all the knowledge bases, with a column that tells whose each is."""
    return pa.concat_tables(
        facts.append_column("kb", pa.repeat(kb, len(facts))) for kb, facts in bases.items()
    )


def node_names(facts: pa.Table, label: str) -> pa.ChunkedArray:
    """The ends that carry `label`, once for each edge that they are on."""
    ends = [facts[end].filter(pc.equal(facts[f"{end}_label"], label)) for end in ("head", "tail")]
    return pa.chunked_array([chunk for end in ends for chunk in end.chunks], pa.string())


def edge_groups(facts: pa.Table, by: str = "relation") -> Iterator[EdgeGroup]:
    """The facts, split by relation and end labels. Columns that hold no role in a group are left out."""
    if not len(facts):
        return
    keys = pc.index_in(facts[by], pc.unique(facts[by])).to_numpy() * 4
    for bit, column in enumerate(("head_label", "tail_label")):
        keys += pc.equal(facts[column], SYNSET).to_numpy().astype(np.int32) << bit
    order = np.argsort(keys.astype(np.uint16), kind="stable")
    facts = facts.combine_chunks()
    for rows in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1):
        edges = facts.take(rows)
        for role in ROLES:
            present = pc.not_equal(edges[role], "")
            values, edges = pc.if_else(present, edges[role], None), edges.drop_columns(role)
            if pc.any(present).as_py():
                edges = edges.append_column(role, values)
        relation, head, tail = (edges[key][0].as_py() for key in (by, "head_label", "tail_label"))
        yield EdgeGroup(relation, head, tail, edges.drop_columns([by, "head_label", "tail_label"]))
