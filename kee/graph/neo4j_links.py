"""The live graph, node by node. An answer is one row of lists, which the driver reads sooner than rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from kee.cypher import load_query
from kee.graph.links import EDGE_SCHEMA, Link, Node


@dataclass(frozen=True)
class Neo4jLinks:
    row: Callable[[str, dict[str, Any]], list[Any]]
    """Runs a query of one row on the chosen knowledge bases."""
    version: Callable[[], object]

    def nodes(self, names: Sequence[str]) -> list[Node]:
        return list(map(Node._make, self.row(load_query("neo4j/named_nodes"), {"ask": {"names": names}})[0]))

    def edges(self, near: Sequence[int], far: Sequence[int] | None) -> pa.Table:
        return pa.table(self._leaving("edges", near, far), schema=EDGE_SCHEMA)

    def links(self, near: Sequence[int], far: Sequence[int]) -> list[Link]:
        return list(map(Link._make, self._leaving("links", near, far)[0]))

    def _leaving(self, shape: str, near: Sequence[int], far: Sequence[int] | None) -> list[Any]:
        cypher = load_query("neo4j/leaving") + load_query(f"neo4j/leaving_as_{shape}")
        # Inside a map, since Neo4j plans a query again, for 100 ms, when a list parameter changes size.
        return self.row(cypher, {"ask": {"near": near, "far": far}})
