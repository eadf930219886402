"""The cheapest few paths between two words, the same on either engine."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from heapq import nsmallest
from typing import NamedTuple

from kee.facts import FORM_OF, RELATED_TO
from kee.graph.links import Link
from kee.graph.results import GraphPath, Paths, Step
from kee.graph.settings import PathSettings
from kee.graph.store import GraphStore
from kee.inflections import lemmas_of
from kee.text import normalise

STEP_COST = 1.0
VAGUE_COST = 0.5
HUB_COST = 0.25  # for each doubling of the edges of a node on the way
LEMMA_COST = 0.5
VAGUE = {RELATED_TO, "HasContext", "EtymologicallyRelatedTo", "EtymologicallyDerivedFrom"}
# A word that the graph knows also stands for a lemma found by its ending only if that has this many times
# its links. "dogs" then stands for "dog", and "news" does not for "new".
LEMMA_LEAD = 4
FIRST_BATCH_EDGES = 4_000
REMEMBERED_WORDS = 4_096


class _Walk(NamedTuple):
    cost: float
    links: tuple[Link, ...]


@dataclass
class _End:
    names: dict[str, float]
    """The nodes that a word stands for, and the cost of starting at each."""
    links: list[Link]

    def step(self, link: Link) -> float:
        return self.names[link.near] + link_cost(link)

    @cached_property
    def ring(self) -> dict[str, tuple[float, Link]]:
        """The cheapest way into and through each neighbour, cheapest first."""
        ring: dict[str, tuple[float, Link]] = {}
        for way in sorted((self.step(link) + HUB_COST * math.log2(link.degree), link) for link in self.links):
            if way[1].far not in self.names:
                ring.setdefault(way[1].far, way)
        return ring


def link_cost(link: Link) -> float:
    return STEP_COST + 1 / (1 + link.weight) + VAGUE_COST * (link.relation in VAGUE)


class PathFinder:
    """Made once for many searches: it remembers the neighbours of the words that it was asked about."""

    def __init__(self, store: GraphStore, kbs: Sequence[str] | None = None) -> None:
        self._links = store.links(kbs)
        self._end = lru_cache(REMEMBERED_WORDS)(self._find_end)

    def paths(
        self, start: str, end: str, top: int = PathSettings.top, hops: int = PathSettings.hops
    ) -> Paths:
        """The `top` cheapest paths of up to `hops` steps. Two forms of one word give a path of none."""
        PathSettings(top=top, hops=hops)
        one, other = self._end(start), self._end(end)
        same = [(cost + other.names[name], name) for name, cost in one.names.items() if name in other.names]
        if same:
            cost, name = min(same)
            return Paths(list(one.names), list(other.names), [GraphPath([name], [], cost)])
        walks = _cheapest(top, _one_step(one, other), _two_steps(one, other) if hops > 1 else ())
        if hops > 2:
            walks = self._with_three_steps(one, other, walks, top)
        return Paths(list(one.names), list(other.names), list(map(_path, walks)))

    def _find_end(self, word: str) -> _End:
        spellings = list(dict.fromkeys([normalise(word, cased=True), normalise(word)]))
        guesses = lemmas_of(spellings[-1])
        links = self._around([*spellings, *guesses])
        names = {name: 0.0 for name in spellings if links[name]}
        own = [link for name in names for link in links[name]]
        stated = {link.far for link in own if link.relation == FORM_OF and link.forward}
        lemmas = sorted(stated - names.keys())
        links |= self._around([lemma for lemma in lemmas if lemma not in links])
        lemmas = lemmas or [guess for guess in guesses if len(links[guess]) > LEMMA_LEAD * len(own)][:1]
        names |= dict.fromkeys(lemmas, LEMMA_COST if names else 0.0)
        return _End(names, [link for name in names for link in links[name]])

    def _around(self, names: list[str]) -> dict[str, list[Link]]:
        found: dict[str, list[Link]] = {name: [] for name in names}
        for link in self._links.around(list(found)) if names else ():
            found[link.near].append(link)
        return found

    def _with_three_steps(self, one: _End, other: _End, walks: list[_Walk], top: int) -> list[_Walk]:
        """Open neighbours cheapest first, on the side with fewer edges, while any can beat the last walk.

        Hubs come last, so most searches end before they reach one, and the result is still exact.
        """
        firsts = [way for name, way in one.ring.items() if name not in other.names]
        lasts = [way for name, way in other.ring.items() if name not in one.names]
        budget = FIRST_BATCH_EDGES
        while firsts and lasts:
            spare = walks[-1].cost - STEP_COST if len(walks) == top else math.inf
            firsts, lasts = _within(firsts, spare - lasts[0][0]), _within(lasts, spare - firsts[0][0])
            if not (firsts and lasts):
                break
            near, far = sorted((firsts, lasts), key=lambda ways: sum(link.degree for _, link in ways))
            middles = self._links.between(_take(near, budget), [link.node for _, link in far])
            turned = middles if near is firsts else map(Link.turned, middles)
            walks = _cheapest(top, walks, _three_steps(one, turned, other))
            budget *= 3
        return walks


def _one_step(one: _End, other: _End) -> Iterator[_Walk]:
    """Each fact that joins the two words is a path of its own."""
    for link in one.links:
        if link.far in other.names:
            yield _walk(one.step(link) + other.names[link.far], link)


def _two_steps(one: _End, other: _End) -> Iterator[_Walk]:
    for name in one.ring.keys() & other.ring.keys():
        (cost, first), (_, last) = one.ring[name], other.ring[name]
        yield _walk(cost + other.step(last), first, last.turned())


def _three_steps(one: _End, middles: Iterable[Link], other: _End) -> Iterator[_Walk]:
    seen = set()
    for cost, middle in sorted((link_cost(link), link) for link in middles):
        ends = middle.near, middle.far
        if ends not in seen and middle.near in one.ring and middle.far in other.ring:
            seen.add(ends)
            (before, first), (after, last) = one.ring[middle.near], other.ring[middle.far]
            yield _walk(before + cost + after, first, middle, last.turned())


def _walk(cost: float, *links: Link) -> _Walk:
    """Rounded, so that names and not the order of a sum decide between equal walks."""
    return _Walk(round(cost, 6), links)


def _cheapest(top: int, *groups: Iterable[_Walk]) -> list[_Walk]:
    walks = (walk for group in groups for walk in group)
    return nsmallest(top, walks, key=lambda walk: (walk.cost, [link[:-2] for link in walk.links]))


def _within(ways: list[tuple[float, Link]], cost: float) -> list[tuple[float, Link]]:
    return [way for way in ways if way[0] <= cost + 1e-5]


def _take(ways: list[tuple[float, Link]], edges: int) -> list[int]:
    """Remove nodes from the front until they hold that many edges."""
    nodes = []
    for _, link in ways:
        nodes.append(link.node)
        if (edges := edges - link.degree) <= 0:
            break
    del ways[: len(nodes)]
    return nodes


def _path(walk: _Walk) -> GraphPath:
    steps = []
    for link in walk.links:
        head, tail = (link.near, link.far) if link.forward else (link.far, link.near)
        roles = link.cause_role or None, link.effect_role or None
        steps.append(Step(head, link.relation, tail, link.forward, link.weight, link.kb, *roles))
    return GraphPath([walk.links[0].near, *(link.far for link in walk.links)], steps, walk.cost)
