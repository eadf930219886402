"""The graph seen from a few nodes: all that a path search asks of an engine."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol


class Link(NamedTuple):
    """A fact seen from its `near` end. `forward` tells whether that is its head."""

    near: str
    far: str
    relation: str
    kb: str
    cause_role: str
    effect_role: str
    forward: bool
    weight: float
    node: int
    """The engine's own number for the far end."""
    degree: int
    """Edges of the far end, in the whole graph."""

    def turned(self) -> "Link":
        """For a walk the other way. `node` and `degree` no longer apply."""
        return self._replace(near=self.far, far=self.near, forward=not self.forward, node=-1, degree=0)


class Links(Protocol):
    def around(self, names: Sequence[str]) -> list[Link]:
        """Every link of these nodes. A name that the graph lacks has none."""

    def between(self, near: Sequence[int], far: Sequence[int]) -> list[Link]:
        """The links from some nodes to others. The work grows with the degrees of `near` alone."""
