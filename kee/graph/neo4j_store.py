"""The graph on a Neo4j server, where what is live is the truth: edges that people add and delete count."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any

import neo4j
import numpy as np
import pyarrow as pa
from neo4j.graph import Node, Path, Relationship

from kee.errors import KeeError
from kee.graph.links import Links
from kee.graph.neo4j_connection import Connection
from kee.graph.neo4j_links import Neo4jLinks
from kee.graph.neo4j_loading import Generation, Loader, read_generations
from kee.graph.results import READ_ONLY, TOO_MANY_ROWS
from kee.graph.store import GraphStore, Rows
from kee.limits import MAX_QUERY_ROWS, MAX_QUERY_SECONDS
from kee.progress import Progress
from kee.vectors import Vectors

CANDIDATE_BATCH = 200_000
_CHOSEN = (
    "(CASE WHEN edge.kee IS NULL THEN {by_hand} startNode(edge).kee = true AND endNode(edge).kee = true "
    "ELSE edge.kee IN $generations END)"
)


class Neo4jStore(GraphStore):
    engine = "neo4j"

    def __init__(self, connection: Connection, progress: Progress) -> None:
        self._connection, self._progress = connection, progress
        self._loader = Loader(connection, progress)
        self._generations = self._live()

    def run(self, cypher: str, kbs: Sequence[str] | None = None, **parameters: Any) -> pa.Table:
        return self._settled(partial(super().run, cypher, kbs, **parameters))

    def run_rule(self, cypher: str, kbs: Sequence[str] | None) -> pa.Table:
        take = partial(_as_table, rows=_limited)
        return self._settled(
            lambda: self._connection.read(*self._choosing(cypher, kbs, {}), take, MAX_QUERY_SECONDS)
        )

    def links(self, kbs: Sequence[str] | None) -> Links:
        def row(cypher: str, parameters: dict[str, Any]) -> list[Any]:
            return self._connection.read(*self._choosing(cypher, kbs, parameters), neo4j.Result.values)[0]

        return Neo4jLinks(row, self._refreshed)

    def query(self, cypher: str) -> list[dict[str, Any]]:
        # A read transaction alone would let commands for users and servers through.
        if self._connection.read(f"EXPLAIN {cypher}", {}, neo4j.Result.consume).query_type != "r":
            raise KeeError(READ_ONLY)
        if not all(generation.live for generation in read_generations(self._connection)):
            if self._loader.is_busy():
                self._progress.note("An ingest is under way, and this query sees its edges too.")
            else:
                self._loader.sweep()
        return self._connection.read(
            cypher, {}, lambda result: [_plain(dict(row)) for row in _limited(result)], MAX_QUERY_SECONDS
        )

    def origins(self) -> dict[str, dict[str, Any]]:
        return {generation.kb: json.loads(generation.origin) for generation in self._live()}

    def knowledge_bases(self) -> list[str]:
        by_hand = self._connection.rows(self.own_query("bases_by_hand"))
        return sorted({*self.origins(), *(row["kb"] for row in by_hand)})

    def replace(self, kb: str, facts: pa.Table, origin: Mapping[str, Any]) -> None:
        self._loader.replace(kb, facts, origin)

    def remove(self, kb: str) -> int:
        return self._loader.remove(kb)

    def attach_vectors(self, vectors: Vectors, model: str) -> int:
        return self._loader.attach_vectors(vectors, model)

    def close(self) -> None:
        self._connection.close()

    def _settled(self, read: Callable[[], pa.Table]) -> pa.Table:
        # An ingest that ends meanwhile deletes the edges under the query, which would return only some.
        while True:
            before, table = self._generations, read()
            if before == self._refreshed():
                return table

    def _refreshed(self) -> list[Generation]:
        self._generations = self._live()
        return self._generations

    def _live(self) -> list[Generation]:
        return [generation for generation in read_generations(self._connection) if generation.live]

    def _chosen(self, kbs: Sequence[str] | None) -> tuple[str, dict[str, Any]]:
        chosen = [generation for generation in self._generations if kbs is None or generation.kb in kbs]
        by_hand = "" if kbs is None else "toLower(toString(coalesce(edge.kb, 'manual'))) IN $kbs AND"
        names = [generation.kb for generation in chosen] if kbs is None else list(kbs)
        return _CHOSEN.format(by_hand=by_hand), {"kbs": names, "generations": [each.id for each in chosen]}

    def _table(self, cypher: str, parameters: dict[str, Any]) -> pa.Table:
        return self._connection.read(cypher, parameters, _as_table)

    def _linked(self, words: pa.Array, first: Rows, second: Rows, kbs: Sequence[str] | None) -> Rows:
        order, linked = np.argsort(first, kind="stable"), []
        for start in range(0, len(order), CANDIDATE_BATCH):
            positions = order[start : start + CANDIDATE_BATCH]
            ones, starts = np.unique(first[positions], return_index=True)
            found = self.run(
                self.own_query("linked_candidates"),
                kbs,
                ones=words.take(ones).to_pylist(),
                bounds=[*starts.tolist(), len(positions)],
                others=words.take(second[positions]).to_pylist(),
            )
            linked.append(positions[found["positions"][0].as_py()])
        return np.concatenate(linked)


def _limited(result: neo4j.Result) -> Iterator[neo4j.Record]:
    yield from islice(result, MAX_QUERY_ROWS)
    if result.peek() is not None:
        raise KeeError(TOO_MANY_ROWS)


def _as_table(
    result: neo4j.Result, rows: Callable[[neo4j.Result], Iterable[neo4j.Record]] = iter
) -> pa.Table:
    names = result.keys()
    columns = list(zip(*rows(result), strict=True)) or [()] * len(names)
    try:
        return pa.table([pa.array(column) for column in columns], names=list(names))
    except (pa.ArrowInvalid, pa.ArrowTypeError) as error:
        raise KeeError(
            f"A column of the query's result mixes kinds of value ({error}). "
            "Check that edges added in Browser have a number as their weight."
        ) from None


def _plain(value: Any) -> Any:
    match value:
        case Path():
            steps = [part for pair in zip(value.nodes, value.relationships, strict=False) for part in pair]
            return _plain([*steps, value.end_node])
        case Node() | Relationship():
            kept = {key: _plain(item) for key, item in value.items() if key.partition("_")[0] != "kee"}
            return {"relation": value.type, **kept} if isinstance(value, Relationship) else kept
        case dict():
            return {key: _plain(item) for key, item in value.items()}
        case list():
            return [_plain(item) for item in value]
    return value
