"""The cheapest routes between two sets of nodes, on numbers alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kee.facts import RELATED_TO
from kee.graph.links import Links

STEP_COST = 1.0
VAGUE_COST = 0.5
HUB_COST = 0.25  # for each doubling of the edges of a node on the way
VAGUE = (RELATED_TO, "HasContext", "EtymologicallyRelatedTo", "EtymologicallyDerivedFrom")
_VAGUE = pa.array(VAGUE)
FIRST_BATCH_EDGES = 4_000
TIE = 1e-5

Numbers = NDArray[np.int64]
Costs = NDArray[np.float64]
Route = tuple[float, tuple[int, ...]]
"""A cost, and the nodes on the way."""


def step_cost(weight: Any, vague: Any) -> Any:
    """Of one edge, or of arrays of them."""
    return STEP_COST + 1 / (1 + weight) + VAGUE_COST * vague


def hub_cost(degree: Any) -> Any:
    return HUB_COST * np.log2(degree)


class Neighbours(NamedTuple):
    """Of one node, once for each edge."""

    nodes: Numbers
    degrees: Numbers
    costs: Costs


_NONE = Neighbours(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))


@dataclass(frozen=True)
class Ring:
    """The neighbours of one end, in order of number, each with the cheapest step to it."""

    starts: dict[int, float]
    """The nodes that the end stands for, and the cost of starting at each."""
    nodes: Numbers
    degrees: Numbers
    steps: Costs

    @classmethod
    def of(cls, starts: dict[int, float], around: Mapping[int, Neighbours]) -> "Ring":
        parts = [
            (around[node].nodes, around[node].degrees, around[node].costs + starts[node]) for node in starts
        ]
        far, degrees, costs = map(np.concatenate, zip(_NONE, *parts, strict=True))
        rows = _cheapest_of_each(far, costs)
        rows = rows[(far[rows, None] != list(starts)).all(axis=1)]
        return cls(starts, far[rows], degrees[rows], costs[rows])

    def through(self, rows: Numbers) -> Costs:
        return np.asarray(self.steps[rows] + hub_cost(self.degrees[rows]))

    def short_of(self, other: "Ring") -> Numbers:
        """The rows of the neighbours that are not the other end itself, cheapest first."""
        rows = np.flatnonzero(~np.isin(self.nodes, list(other.starts)))
        return rows[np.argsort(self.through(rows))]


def nearest(one: Ring, other: Ring, hops: int) -> tuple[int, float] | None:
    """The steps and cost of the cheapest route of one step, else of two if `hops` allows."""
    if direct := _one_step(one, other):
        return 1, float(min(direct)[0])
    costs = _two_steps(one, other)[0] if hops > 1 else _NONE.costs
    return (2, float(costs.min())) if len(costs) else None


def _one_step(one: Ring, other: Ring) -> list[Route]:
    rows = zip(one.nodes.searchsorted(list(other.starts)).tolist(), other.starts.items(), strict=True)
    size = len(one.nodes)
    return [
        (one.steps[row] + cost, ()) for row, (node, cost) in rows if row < size and one.nodes[row] == node
    ]


def _two_steps(one: Ring, other: Ring) -> tuple[Costs, Numbers]:
    nodes, mine, theirs = np.intersect1d(one.nodes, other.nodes, assume_unique=True, return_indices=True)
    return one.through(mine) + other.steps[theirs], nodes


def cheapest_routes(links: Links, one: Ring, other: Ring, top: int, hops: int) -> list[Route]:
    """The `top` cheapest, and any that tie with the last."""
    routes = _one_step(one, other)
    if hops > 1:
        routes = _best(top, routes, *_two_steps(one, other))
    return _with_three_steps(links, one, other, routes, top) if hops > 2 else routes


def _with_three_steps(links: Links, one: Ring, other: Ring, routes: list[Route], top: int) -> list[Route]:
    """Open neighbours cheapest first, on the side with fewer edges, while any can beat the last route.

    Hubs come last, so most searches end before they reach one, and the result is still exact.
    """
    rings, waiting = (one, other), [one.short_of(other), other.short_of(one)]
    budget = FIRST_BATCH_EDGES
    while all(map(len, waiting)):
        spare = routes[-1][0] - STEP_COST + TIE if len(routes) >= top else np.inf
        costs = [rings[side].through(waiting[side]) for side in (0, 1)]
        if costs[0][0] + costs[1][0] > spare:
            break
        waiting = [waiting[side][costs[side] + costs[1 - side][0] <= spare] for side in (0, 1)]
        edges_so_far = [rings[side].degrees[waiting[side]].cumsum() for side in (0, 1)]
        side = int(edges_so_far[1][-1] < edges_so_far[0][-1])
        batch, waiting[side] = np.split(waiting[side], [np.searchsorted(edges_so_far[side], budget) + 1])
        edges = links.edges(
            rings[side].nodes[batch].tolist(), rings[1 - side].nodes[waiting[1 - side]].tolist()
        )
        first, last = (edges[name].to_numpy() for name in (("far", "near") if side else ("near", "far")))
        mine, theirs = np.searchsorted(one.nodes, first), np.searchsorted(other.nodes, last)
        totals = one.through(mine) + edge_costs(edges) + other.through(theirs)
        rows = _cheapest_of_each(mine * len(other.nodes) + theirs, totals)
        routes = _best(top, routes, totals[rows], first[rows], last[rows])
        budget *= 3
    return routes


def edge_costs(edges: pa.Table) -> Costs:
    vague = pc.is_in(edges["relation"], _VAGUE)
    return np.asarray(step_cost(edges["weight"].to_numpy(), vague.to_numpy()))


def _cheapest_of_each(keys: Numbers, costs: Costs) -> Numbers:
    order = np.argsort(costs)
    return order[np.unique(keys[order], return_index=True)[1]]


def _best(top: int, routes: list[Route], costs: Costs, *on_the_way: Numbers) -> list[Route]:
    ranked = np.sort(np.append(costs, [cost for cost, _ in routes]))
    limit = ranked[top - 1] + TIE if len(ranked) >= top else np.inf
    nodes = zip(*(column[costs <= limit].tolist() for column in on_the_way), strict=True)
    found = zip(costs[costs <= limit].tolist(), nodes, strict=True)
    return sorted([*found, *(route for route in routes if route[0] <= limit)])
