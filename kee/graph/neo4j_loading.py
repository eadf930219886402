"""Changing a Neo4j that others may share: kee marks what it creates with `kee`, and changes nothing else.

A load is a generation: its edges count for nothing until one last transaction makes it the live one.
"""

import json
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import neo4j
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kee.cypher import load_query
from kee.errors import KeeError
from kee.facts import SYNSET, WORD
from kee.graph.neo4j_connection import Connection
from kee.graph.quoting import quoted
from kee.graph.schema import LABELS, ROLES, checked_facts, edge_groups, node_names
from kee.progress import Advance, Progress
from kee.records import FORMAT_VERSION
from kee.vectors import Vectors

BATCH = 20_000
VECTOR_BATCH = 2_000
TRANSACTION_NUMBERS = 1 << 25
"""Of vectors: 128 MB, which the server holds in its heap until the commit."""


@dataclass(frozen=True)
class Generation:
    id: int
    kb: str
    live: bool
    origin: str
    relations: list[str]
    facts: int
    format: int


def read_generations(connection: Connection) -> list[Generation]:
    generations = [Generation(**row) for row in connection.rows(_query("generations"))]
    if any(generation.format > FORMAT_VERSION for generation in generations):
        raise KeeError("This graph was loaded by a newer kee. Upgrade kee to open it.")
    return generations


class Loader:
    def __init__(self, connection: Connection, progress: Progress) -> None:
        self._connection, self._progress = connection, progress

    def replace(self, kb: str, facts: pa.Table, origin: Mapping[str, Any]) -> None:
        with self._alone() as last:
            live = self._sweep()
            facts = checked_facts(
                facts, (name for other in live if other.kb != kb for name in other.relations)
            )
            relations = pc.unique(facts["relation"]).to_pylist()
            new = Generation(
                secrets.randbits(31), kb, False, json.dumps(origin), relations, len(facts), FORMAT_VERSION
            )
            self._connection.write(_query("begin_generation"), generation=vars(new))
            self._create_edges(self._with_node_ids(facts), new)
            self._connection.write(_query("await_name_indexes"))
            last.run(_query("switch_generation"), kb=kb, id=new.id)
        self.sweep()

    def remove(self, kb: str) -> int:
        with self._alone() as last:
            removed = sum(generation.facts for generation in self._sweep() if generation.kb == kb)
            last.run(_query("switch_generation"), kb=kb, id=None)
        self.sweep()
        return removed

    def sweep(self) -> None:
        """Delete what replaced, removed and interrupted loads left."""
        with self._alone():
            self._sweep()

    def is_busy(self) -> bool:
        try:
            with self._alone(patience=1):
                return False
        except KeeError:
            return True

    def attach_vectors(self, vectors: Vectors, model: str) -> int:
        """In one transaction where they fit. Otherwise the index is absent until they are whole."""
        name, dim = "kee_vector_" + model, vectors.matrix.shape[1]
        with self._alone():
            known = self._connection.rows(_query("word_positions"), words=vectors.words)[0]["positions"]
            rows = np.array(known, np.int64)
            rows = np.intersect1d(
                rows, np.flatnonzero(vectors.matrix.any(axis=1))
            )  # a cosine index refuses zeros
            parts = np.array_split(rows, len(rows) * dim // TRANSACTION_NUMBERS + 1)
            if len(parts) > 1 or self._connection.rows(_query("vector_dimensions"), name=name) != [
                {"dim": dim}
            ]:
                self._connection.write(_query("drop_vector_index").format(name=quoted(name)))
                self._connection.write_in_batches(_query("clear_vectors"), property=name)
            with self._progress.task("Writing vectors", len(rows)) as advance:
                for part in parts:
                    with self._connection.transaction() as transaction:
                        if len(parts) == 1:
                            transaction.run(_query("clear_vectors_at_once"), property=name).consume()
                        for batch in np.array_split(part, len(part) // VECTOR_BATCH + 1):
                            words, matrix = (
                                [vectors.words[row] for row in batch],
                                vectors.matrix[batch].tolist(),
                            )
                            transaction.run(
                                _query("set_vectors"), words=words, vectors=matrix, property=name
                            ).consume()
                            advance(len(batch))
            self._connection.write(_query("create_vector_index").format(name=quoted(name), dim=dim))
            self._connection.write(_query("await_index"), name=name)
        return len(rows)

    @contextmanager
    def _alone(self, patience: float = 0) -> Iterator[neo4j.Transaction]:
        """An open transaction that keeps out every other kee. The server ends it if this process dies.

        It commits last, so what is written in it stands only if the lock was held throughout.
        """
        self._connection.write(_query("lock_constraint"))
        with self._connection.transaction(patience) as transaction:
            transaction.run(_query("lock")).consume()
            yield transaction
            transaction.run(_query("unlock")).consume()

    def _sweep(self) -> list[Generation]:
        generations = read_generations(self._connection)
        for old in (generation for generation in generations if not generation.live):
            with self._progress.task(f"Clearing the earlier {old.kb}"):
                self._connection.write_in_batches(_query("delete_edges"), id=old.id, relations=old.relations)
                self._connection.write_in_batches(_query("delete_lone_nodes"))
                self._connection.write(_query("end_generation"), id=old.id)
        return [generation for generation in generations if generation.live]

    def _with_node_ids(self, facts: pa.Table) -> pa.Table:
        """Each name is looked up once here, where the usual recipe looks up both ends of every edge."""
        names = {label: pc.unique(node_names(facts, label)) for label in LABELS}
        with self._progress.task("Loading words", sum(map(len, names.values()))) as advance:
            ids = {label: pa.array(self._node_ids(label, names[label], advance)) for label in LABELS}
        for end in ("head", "tail"):
            found = {label: ids[label].take(pc.index_in(facts[end], names[label])) for label in LABELS}
            column = pc.if_else(pc.equal(facts[f"{end}_label"], WORD), found[WORD], found[SYNSET])
            facts = facts.set_column(facts.schema.get_field_index(end), end, column)
        return facts.sort_by([("head", "ascending")])

    def _node_ids(self, label: str, names: pa.Array, advance: Advance) -> NDArray[np.int64]:
        def text(name: str) -> str:
            return _query(name).replace("Label", label)

        # An index is built far sooner from finished nodes than it is kept up while they arrive.
        first_load = not self._connection.rows(text("any_node"))
        if not first_load:
            self._connection.write(text("name_index"))
            self._connection.write(_query("await_name_indexes"))
        ids: list[int] = []
        for start in range(0, len(names), BATCH):
            batch = names[start : start + BATCH].to_pylist()
            query = text("create_nodes" if first_load else "merge_nodes")
            ids += self._connection.write(query, names=batch, has_id=label == SYNSET)[0]["ids"]
            advance(len(batch))
        self._connection.write(text("name_index"))
        return np.array(ids, np.int64)

    def _create_edges(self, facts: pa.Table, generation: Generation) -> None:
        with self._progress.task("Loading facts", len(facts)) as advance:
            for group in edge_groups(facts):
                for batch in group.edges.to_batches(BATCH):
                    columns = {**dict.fromkeys(ROLES), **batch.to_pydict()}
                    created = self._connection.write(
                        _query("create_edges"),
                        **columns,
                        relation=group.relation,
                        kb=generation.kb,
                        id=generation.id,
                    )
                    if created[0]["edges"] != len(batch):
                        raise KeeError(
                            "Words were deleted from Neo4j while kee was loading it. Ingest again."
                        )
                    advance(len(batch))


def _query(name: str) -> str:
    return load_query(f"neo4j/{name}")
