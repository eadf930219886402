"""Each node's links, in one memory-mapped file beside the embedded database.

Ladybug needs a third of a second to join the neighbours of two common words, and this a millisecond.
"""

import json
from bisect import bisect_left
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kee.graph.links import EDGE_SCHEMA, Link, Node
from kee.graph.schema import ROLES
from kee.progress import Progress

_KIND = ["relation", "kb", *ROLES]
Positions = NDArray[np.integer[Any]]


def write_links(path: Path, facts: pa.Table, progress: Progress) -> None:
    with progress.task("Indexing the graph for paths"):
        table = _by_node(facts)
        with pa.ipc.new_file(path, table.schema) as file:
            file.write_table(table)


def _by_node(facts: pa.Table) -> pa.Table:
    """One row for each node, in order of name, with a list of its links."""
    ends = pa.concat_arrays([*facts["head"].chunks, *facts["tail"].chunks]).dictionary_encode()
    names = ends.dictionary.sort()
    near = (pc.rank(ends.dictionary).to_numpy() - 1).astype(np.int32)[ends.indices.to_numpy()]
    far = np.roll(near, len(facts))
    kinds = pc.binary_join_element_wise(*facts.select(_KIND).columns, "\0").combine_chunks()
    kinds = kinds.dictionary_encode()
    # As on Neo4j, a loop is one edge of its node.
    order = np.flatnonzero((near != far) | (np.arange(len(near)) < len(facts)))
    order = order[np.argsort(near[order])]
    fact = order % len(facts)
    columns = {
        "far": far[order],
        "kind": kinds.indices.to_numpy()[fact],
        "forward": (order < len(facts)).astype(np.int8),
        "weight": facts["weight"].to_numpy()[fact],
    }
    bounds = np.append(0, np.bincount(near[order]).cumsum())
    links = pa.LargeListArray.from_arrays(bounds, pa.StructArray.from_arrays(columns.values(), list(columns)))
    return pa.table(
        {"name": names, "links": links}, metadata={"kinds": json.dumps(kinds.dictionary.tolist())}
    )


class EmbeddedLinks:
    def __init__(self, path: Path, kbs: Sequence[str] | None) -> None:
        nodes = pa.ipc.open_file(pa.memory_map(str(path))).get_batch(0)
        self._names, self._bounds = nodes["name"], nodes["links"].offsets.to_numpy()
        self._far, self._kind, self._forward, self._weight = map(np.asarray, nodes["links"].values.flatten())
        self._kinds = [
            kind.rsplit("\0", len(_KIND) - 1) for kind in json.loads(nodes.schema.metadata[b"kinds"])
        ]
        self._relations = pa.array([relation for relation, _, _, _ in self._kinds])
        self._chosen = np.array([kbs is None or kb in kbs for _, kb, _, _ in self._kinds])

    def version(self) -> None:
        """An open file stays as it is."""

    def nodes(self, names: Sequence[str]) -> list[Node]:
        places = {name: bisect_left(self._names, name, key=pa.StringScalar.as_py) for name in names}
        return [
            Node(name, node, int(self._degrees(np.array(node))))
            for name, node in places.items()
            if self._names[node : node + 1].tolist() == [name]
        ]

    def edges(self, near: Sequence[int], far: Sequence[int] | None) -> pa.Table:
        nodes, ends, edges = self._leaving(near, far)
        facts = self._relations.take(self._kind[edges]), self._weight[edges], self._forward[edges] > 0
        return pa.table([nodes, ends, self._degrees(ends), *facts], schema=EDGE_SCHEMA)

    def links(self, near: Sequence[int], far: Sequence[int]) -> list[Link]:
        nodes, ends, edges = self._leaving(near, far)
        names = self._names.take(nodes), self._names.take(ends)
        columns = *names, self._kind[edges], self._forward[edges] > 0, self._weight[edges], nodes, ends
        return [
            Link._make((one, other, *self._kinds[kind], *rest))
            for one, other, kind, *rest in zip(*(column.tolist() for column in columns), strict=True)
        ]

    def _leaving(
        self, near: Sequence[int], far: Sequence[int] | None
    ) -> tuple[Positions, Positions, Positions]:
        """For each chosen edge: its two nodes, and its position."""
        nodes = np.array(near, np.int64)
        degrees = self._degrees(nodes)
        edges = np.repeat(self._bounds[nodes + 1] - degrees.cumsum(), degrees) + np.arange(degrees.sum())
        nodes, ends = np.repeat(nodes, degrees), self._far[edges].astype(np.int64)
        kept = self._chosen[self._kind[edges]] & (ends != nodes)
        if far is not None:
            kept &= np.isin(ends, np.array(far, np.int64), kind="table")
        return nodes[kept], ends[kept], edges[kept]

    def _degrees(self, nodes: Positions) -> Positions:
        return np.asarray(self._bounds[nodes + 1] - self._bounds[nodes])
