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

from kee.graph.links import Link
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
        self._chosen = np.array([kbs is None or kb in kbs for _, kb, _, _ in self._kinds])

    def around(self, names: Sequence[str]) -> list[Link]:
        places = {name: bisect_left(self._names, name, key=pa.StringScalar.as_py) for name in names}
        nodes = [node for name, node in places.items() if self._names[node : node + 1].tolist() == [name]]
        return self._links(*self._leaving(nodes))

    def between(self, near: Sequence[int], far: Sequence[int]) -> list[Link]:
        nodes, edges = self._leaving(near)
        arriving = np.isin(self._far[edges], far)
        return self._links(nodes[arriving], edges[arriving])

    def _leaving(self, near: Sequence[int]) -> tuple[Positions, Positions]:
        """For each edge of these nodes, its node and its position."""
        nodes = np.array(near, np.int64)
        degrees = self._degrees(nodes)
        edges = np.repeat(self._bounds[nodes + 1] - degrees.cumsum(), degrees) + np.arange(degrees.sum())
        return np.repeat(nodes, degrees), edges

    def _degrees(self, nodes: Positions) -> Positions:
        return np.asarray(self._bounds[nodes + 1] - self._bounds[nodes])

    def _links(self, nodes: Positions, edges: Positions) -> list[Link]:
        kept = self._chosen[self._kind[edges]] & (self._far[edges] != nodes)
        nodes, edges = nodes[kept], edges[kept]
        ends = self._far[edges]
        columns = (
            *(self._names.take(rows).to_numpy(zero_copy_only=False) for rows in (nodes, ends)),
            *(self._kind[edges], self._forward[edges] > 0, self._weight[edges], ends, self._degrees(ends)),
        )
        return [
            Link._make((near, far, *self._kinds[kind], *rest))
            for near, far, kind, *rest in zip(*(column.tolist() for column in columns), strict=True)
        ]
