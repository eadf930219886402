"""Each node's links, in one memory-mapped file beside the embedded database.

Ladybug needs a third of a second to join the neighbours of two common words, and this a millisecond.
"""

import json
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kee.graph.links import EDGE_SCHEMA, Link, Node
from kee.graph.schema import ROLES
from kee.progress import Progress

LAYOUT = (3,)
_KIND = ["relation", "kb", *ROLES]
Positions = NDArray[np.integer[Any]]


class _Entries(NamedTuple):
    """Each fact from both its ends, which are places in `names`."""

    names: pa.Array
    kinds: list[str]
    near: Positions
    far: Positions
    kind: Positions
    forward: NDArray[np.int8]
    weight: NDArray[np.float64]

    @classmethod
    def of(cls, facts: pa.Table) -> "_Entries":
        ends = pa.concat_arrays([*facts["head"].chunks, *facts["tail"].chunks]).dictionary_encode()
        near = ends.indices.to_numpy()
        far = np.roll(near, len(facts))
        kinds = pc.binary_join_element_wise(*facts.select(_KIND).columns, "\0").combine_chunks()
        kinds = kinds.dictionary_encode()
        forward = np.arange(len(near)) < len(facts)
        kept = (near != far) | forward  # as on Neo4j, a loop is one edge of its node
        twice = (np.tile(column.to_numpy(), 2) for column in (kinds.indices, facts["weight"]))
        near, far, forward, kind, weight = (one[kept] for one in (near, far, forward.view(np.int8), *twice))
        return cls(ends.dictionary, kinds.dictionary.tolist(), near, far, kind, forward, weight)

    @classmethod
    def read(cls, path: Path) -> "_Entries":
        names, kinds, bounds, columns = _open(path)
        return cls(
            names, list(kinds), np.arange(len(names), dtype=np.int32).repeat(np.diff(bounds)), *columns
        )

    def joined(self, more: "_Entries") -> "_Entries":
        """`more` is of another knowledge base, so its kinds are new."""
        here = pc.index_in(self.names, more.names).fill_null(-1).to_numpy()
        places = np.full(len(more.names), -1, np.int32)
        places[here[here >= 0]] = np.flatnonzero(here >= 0)
        new = places < 0
        places[new] = len(self.names) + np.arange(new.sum())
        added = places[more.near], places[more.far], more.kind + len(self.kinds), more.forward, more.weight
        names = pa.concat_arrays([self.names, more.names.filter(new)])
        columns: list[Any] = list(map(np.append, self[2:], added))
        return _Entries(names, self.kinds + more.kinds, *columns)

    def by_node(self) -> pa.Table:
        """One row for each node, in order of name, with a list of its links."""
        by_name = pc.sort_indices(self.names).to_numpy()
        rank = np.empty(len(by_name), np.int32)
        rank[by_name] = np.arange(len(by_name))
        near = rank[self.near]
        order = np.sort(near.astype(np.int64) << 32 | np.arange(len(near))) & 0xFFFFFFFF  # a quick argsort
        columns = [column[order] for column in (rank[self.far], self.kind, self.forward, self.weight)]
        links = pa.StructArray.from_arrays(columns, self._fields[3:])
        links = pa.LargeListArray.from_arrays(np.append(0, np.bincount(near).cumsum()), links)
        facts = dict(zip(self.kinds, np.bincount(self.kind[self.forward > 0]).tolist(), strict=True))
        return pa.table(
            {"name": self.names.take(by_name), "links": links}, metadata={"kinds": json.dumps(facts)}
        )


def write_links(path: Path, facts: pa.Table, earlier: Path | None, progress: Progress) -> None:
    with progress.task("Indexing the graph for paths"):
        entries = _Entries.of(facts)
        table = (_Entries.read(earlier).joined(entries) if earlier else entries).by_node()
        with pa.ipc.new_file(path, table.schema) as file:
            file.write_table(table)


def _open(path: Path) -> tuple[pa.Array, dict[str, int], Positions, list[Any]]:
    """The names; how many facts each kind has; where each node's links begin; and the links' columns."""
    nodes = pa.ipc.open_file(pa.memory_map(str(path))).get_batch(0)
    links, kinds = nodes["links"], json.loads(nodes.schema.metadata[b"kinds"])
    return nodes["name"], kinds, links.offsets.to_numpy(), list(map(np.asarray, links.values.flatten()))


class EmbeddedLinks:
    def __init__(self, path: Path, kbs: Sequence[str] | None) -> None:
        self._names, kinds, self._bounds, (self._far, self._kind, self._forward, self._weight) = _open(path)
        self._kinds, self._facts = [kind.rsplit("\0", len(_KIND) - 1) for kind in kinds], list(kinds.values())
        self._relations = pa.array([relation for relation, _, _, _ in self._kinds])
        self._chosen = np.array([kbs is None or kb in kbs for _, kb, _, _ in self._kinds])

    def counts(self) -> Counter[tuple[str, str]]:
        """The facts of each knowledge base and relation."""
        counts: Counter[tuple[str, str]] = Counter()
        for (relation, kb, _, _), facts in zip(self._kinds, self._facts, strict=True):
            counts[kb, relation] += facts
        return counts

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
