"""The graph seen from a few nodes: all that a path search asks of an engine. Nodes go by its own numbers."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import pyarrow as pa

EDGE_SCHEMA = pa.schema(
    {
        "near": pa.int64(),
        "far": pa.int64(),
        "degree": pa.int64(),  # edges of the far end, in the whole graph
        "relation": pa.string(),
        "weight": pa.float64(),
        "forward": pa.bool_(),  # whether the near end is the head
    }
)


class Node(NamedTuple):
    name: str
    number: int
    degree: int


class Link(NamedTuple):
    """An edge in full, seen from its `near` end."""

    near: str
    far: str
    relation: str
    kb: str
    cause_role: str
    effect_role: str
    forward: bool
    weight: float
    near_number: int
    far_number: int

    def turned(self) -> "Link":
        fact = self.relation, self.kb, self.cause_role, self.effect_role, not self.forward, self.weight
        return Link(self.far, self.near, *fact, self.far_number, self.near_number)


class Links(Protocol):
    """The work of a call grows with the degrees of `near` alone."""

    @property
    def version(self) -> Callable[[], object]:
        """Gives another value once an ingest has changed what the other methods see."""

    def nodes(self, names: Sequence[str]) -> list[Node]:
        """Those of the names that the graph has."""

    def edges(self, near: Sequence[int], far: Sequence[int] | None) -> pa.Table:
        """Enough to price the edges from `near` to `far`, or to anywhere: columns of EDGE_SCHEMA."""

    def links(self, near: Sequence[int], far: Sequence[int]) -> list[Link]:
        """The same edges in full, for the few that are shown."""
