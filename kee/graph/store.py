"""The one interface to the graph, whichever engine holds it."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from kee.cypher import load_query
from kee.errors import KeeError
from kee.graph.links import Links
from kee.graph.quoting import QUOTED
from kee.vectors import Vectors

Rows = NDArray[np.integer[Any]]


class GraphStore(ABC):
    engine: ClassVar[str]
    """Also the folder under kee/cypher that holds the queries on which the dialects differ."""

    def run(self, cypher: str, kbs: Sequence[str] | None = None, **parameters: Any) -> pa.Table:
        """Read the graph. In `cypher`, chosen(r) holds for the live edges of `kbs`; None chooses all."""
        return self._table(*self._choosing(cypher, kbs, parameters))

    def run_rule(self, cypher: str, kbs: Sequence[str] | None) -> pa.Table:
        """`run` for a user's own Cypher, within the limits of a query."""
        return self.run(cypher, kbs)

    def unlinked(
        self, words: Sequence[str], first: Rows, second: Rows, kbs: Sequence[str] | None
    ) -> NDArray[np.bool_]:
        """Which pairs of different `words` have no edge of `kbs` between them and share no synset."""
        unlinked: NDArray[np.bool_] = first != second
        if len(first):
            unlinked[self._linked(pa.array(words, pa.string()), first, second, kbs)] = False
        return unlinked

    def counts(self) -> Counter[tuple[str, str]]:
        """The live facts of each knowledge base and relation."""
        rows = self.run(load_query("graph/fact_counts")).to_pylist()
        return Counter({(row["kb"], row["relation"]): row["facts"] for row in rows})

    def state(self) -> object:
        """Differs once any process has changed the facts. None where that cannot be told."""
        return None

    def own_query(self, name: str) -> str:
        return load_query(f"{self.engine}/{name}")

    def attach_vectors(self, vectors: Vectors, model: str) -> int:
        raise KeeError(
            "Only Neo4j can hold vectors. Run `kee neo4j start`, and pass the address it prints as --graph."
        )

    @abstractmethod
    def query(self, cypher: str) -> list[dict[str, Any]]:
        """A user's own query. Nodes, edges and paths come back as plain values, alike on both engines."""

    @abstractmethod
    def links(self, kbs: Sequence[str] | None) -> Links:
        """The edges of `kbs`, node by node, for `PathFinder`."""

    @abstractmethod
    def origins(self) -> dict[str, dict[str, Any]]:
        """Each ingested knowledge base, with the record of where it came from."""

    def knowledge_bases(self) -> list[str]:
        return sorted(self.origins())

    @abstractmethod
    def replace(self, kb: str, facts: pa.Table, origin: Mapping[str, Any]) -> None:
        """All or nothing: however it ends, either the earlier facts or these are live."""

    @abstractmethod
    def remove(self, kb: str) -> int:
        """Drop an ingested knowledge base, and return how many facts it had."""

    @abstractmethod
    def close(self) -> None: ...

    def _choosing(
        self, cypher: str, kbs: Sequence[str] | None, parameters: dict[str, Any]
    ) -> tuple[str, dict[str, Any]]:
        test, choice = self._chosen(kbs)
        cypher = re.sub(
            rf"{QUOTED}|\bchosen\(\s*(\w+)\s*\)",
            lambda match: test.replace("edge", match[1]) if match[1] else match[0],
            cypher,
        )
        return cypher, {**parameters, **choice}

    @abstractmethod
    def _chosen(self, kbs: Sequence[str] | None) -> tuple[str, dict[str, Any]]:
        """The Cypher that chosen(edge) stands for, and the parameters that it names."""

    @abstractmethod
    def _table(self, cypher: str, parameters: dict[str, Any]) -> pa.Table: ...

    @abstractmethod
    def _linked(self, words: pa.Array, first: Rows, second: Rows, kbs: Sequence[str] | None) -> Rows:
        """The positions of the pairs that the graph joins."""
