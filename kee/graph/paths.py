"""The cheapest few paths between two words, the same on either engine."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kee.facts import FORM_OF, SENSE
from kee.graph.links import EDGE_SCHEMA, Link, Node
from kee.graph.results import GraphPath, Paths, Step
from kee.graph.routes import VAGUE, Ring, Route, cheapest_routes, edge_costs, hub_cost, nearest, step_cost
from kee.graph.settings import PathSettings
from kee.graph.store import GraphStore
from kee.inflections import lemmas_of
from kee.text import normalise

LEMMA_COST = 0.5
# A word that the graph knows also stands for a lemma found by its ending only if that has this many times
# its edges. "dogs" then stands for "dog", and "news" does not for "new".
LEMMA_LEAD = 4
MOST_LEMMAS = 2  # "leaves" is a form of "leaf" and of "leave"
REMEMBERED_WORDS = 4_096

Walk = tuple[float, list[Link]]


class _End(NamedTuple):
    """A word's senses are starts too, so that the steps to them leave room for the links between synsets."""

    names: dict[int, str]
    ring: Ring
    edges: pa.Table

    def without(self, senses: set[int]) -> "_End":
        starts = {node: cost for node, cost in self.ring.starts.items() if node not in senses}
        edges = self.edges.filter(np.isin(self.edges["near"], list(starts)))
        return _End(self.names, Ring.of(starts, edges), edges)


class PathFinder:
    """Made once for many searches: it remembers the neighbours of the words that it was asked about."""

    def __init__(self, store: GraphStore, kbs: Sequence[str] | None = None) -> None:
        self._links = store.links(kbs)
        self._version = self._links.version()
        self._end = lru_cache(REMEMBERED_WORDS)(self._find_end)

    def paths(
        self, start: str, end: str, top: int = PathSettings.top, hops: int = PathSettings.hops
    ) -> Paths:
        """The `top` cheapest paths of up to `hops` steps. Two forms of one word give a path of none."""
        PathSettings(top=top, hops=hops)
        while True:
            found, version = self._search(start, end, top, hops), self._links.version()
            if version == self._version:
                return found
            self._version = version
            self._end.cache_clear()

    def distance(self, start: str, end: str) -> tuple[int, float] | None:
        """The hops and cost of the shortest path of one hop or two, without fetching its facts."""
        one, other = self._end(start), self._end(end)
        if not one.names.keys().isdisjoint(other.names):
            return None
        return nearest(*(side.ring for side in _apart(one, other)))

    def _search(self, start: str, end: str, top: int, hops: int) -> Paths:
        one, other = self._end(start), self._end(end)
        if same := one.names.keys() & other.names.keys():
            cost, name = min((one.ring.starts[n] + other.ring.starts[n], one.names[n]) for n in same)
            paths = [GraphPath([name], [], cost)]
        else:
            one, other = _apart(one, other)
            routes = cheapest_routes(self._links, one.ring, other.ring, top, hops)
            walks = self._from_word_to_word(one, list(self._walks(one.ring, routes, other.ring)), other)
            # Rounded, so that names and not the order of a sum decide between equal paths.
            paths = [_path(*walk) for walk in sorted((round(cost, 6), links) for cost, links in walks)[:top]]
        return Paths(list(one.names.values()), list(other.names.values()), paths)

    def _find_end(self, word: str) -> _End:
        spellings = list(dict.fromkeys([normalise(word, cased=True), normalise(word)]))
        guesses = lemmas_of(spellings[-1])
        known = {node.name: node for node in self._links.nodes([*spellings, *guesses])}
        own, edges = self._with_edges({known[name].number: name for name in spellings if name in known})
        degree = sum(known[name].degree for name in own.values())
        likely = [
            known[name] for name in guesses if name in known and known[name].degree > LEMMA_LEAD * degree
        ]
        lemmas, more = self._with_edges(self._stated_lemmas(own, edges, guesses) or _named(likely[:1]))
        starts = dict.fromkeys(own, 0.0) | dict.fromkeys(lemmas, LEMMA_COST if own else 0.0)
        edges = pa.concat_tables([edges, more])
        if senses := _senses(starts, edges):
            edges = pa.concat_tables([edges, self._links.edges(list(senses), None)])
        return _End(own | lemmas, Ring.of(senses | starts, edges), edges)

    def _with_edges(self, names: dict[int, str]) -> tuple[dict[int, str], pa.Table]:
        """Those of the nodes that the chosen knowledge bases touch."""
        edges = self._links.edges(list(names), None) if names else EDGE_SCHEMA.empty_table()
        touched = pc.unique(edges["near"]).to_pylist()
        return {node: name for node, name in names.items() if node in touched}, edges

    def _stated_lemmas(self, own: dict[int, str], edges: pa.Table, guesses: list[str]) -> dict[int, str]:
        """By FormOf: first those that the ending suggests too, then the heaviest."""
        lemmas = edges["far"].filter(pc.and_(pc.equal(edges["relation"], FORM_OF), edges["forward"]))
        links = self._links.links(list(own), lemmas.to_pylist()) if len(lemmas) else []
        forms = (
            link for link in links if link.relation == FORM_OF and link.forward and link.far_number not in own
        )
        ranked = sorted(forms, key=lambda link: (link.far not in guesses, -link.weight, link.far))
        return dict(list({link.far_number: link.far for link in ranked}.items())[:MOST_LEMMAS])

    def _walks(self, one: Ring, routes: list[Route], other: Ring) -> Iterator[Walk]:
        """Each fact that joins the ends directly is a path. A longer route takes its cheapest facts."""
        on_the_way = {node for _, nodes in routes for node in nodes}
        direct = any(not nodes for _, nodes in routes)
        near = [*on_the_way, *(one.starts if direct else ())]
        leaving: dict[int, list[Link]] = defaultdict(list)
        for link in self._links.links(near, [*on_the_way, *one.starts, *other.starts]) if near else ():
            leaving[link.near_number].append(link)

        def ways(node: int, goals: dict[int, float]) -> list[tuple[float, Link]]:
            return sorted(
                (goals[link.far_number] + step_cost(link.weight, link.relation in VAGUE), link)
                for link in leaving[node]
                if link.far_number in goals
            )

        for start, before in one.starts.items():
            yield from ((before + cost, [link]) for cost, link in ways(start, other.starts))
        for cost, nodes in routes:
            if nodes:
                middles = [ways(nodes[0], {node: 0.0}) for node in nodes[1:]]
                steps = [ways(nodes[0], one.starts), *middles, ways(nodes[-1], other.starts)]
                if all(steps):  # on Neo4j, an edge may have been deleted since it was priced
                    first, *rest = (step[0][1] for step in steps)
                    yield cost, [first.turned(), *rest]

    def _from_word_to_word(self, one: _End, walks: list[Walk], other: _End) -> Iterator[Walk]:
        """Add the Sense edge at each end of a walk that is a synset."""
        first = self._sense_links(one, {links[0].near_number for _, links in walks})
        last = self._sense_links(other, {links[-1].far_number for _, links in walks})
        for cost, links in walks:
            start, end = links[0].near_number, links[-1].far_number
            if start in first and end in last:
                yield cost, [*(link.turned() for link in first[start]), *links, *last[end]]

    def _sense_links(self, end: _End, nodes: set[int]) -> dict[int, list[Link]]:
        """From each node to the word: its cheapest Sense edge, or nothing if it is the word itself."""
        senses = list(nodes - end.names.keys())
        links = self._links.links(senses, list(end.names)) if senses else []
        costs = (
            (end.ring.starts[link.far_number] + step_cost(link.weight, False), link)
            for link in links
            if link.relation == SENSE
        )
        found = {link.near_number: [link] for _, link in sorted(costs, reverse=True)}
        return found | {node: [] for node in end.names}


def _senses(starts: dict[int, float], edges: pa.Table) -> dict[int, float]:
    """The cost of starting at each synset of the words."""
    edges = edges.filter(pc.and_(pc.equal(edges["relation"], SENSE), edges["forward"]))
    costs = edge_costs(edges) + hub_cost(edges["degree"].to_numpy())
    rows = zip(edges["near"].to_pylist(), edges["far"].to_pylist(), costs.tolist(), strict=True)
    return {
        far: cost
        for cost, far in sorted(((starts[near] + cost, far) for near, far, cost in rows), reverse=True)
    }


def _apart(one: _End, other: _End) -> tuple[_End, _End]:
    """A synset of both words is a start of one alone, or a route could leave it and come back to it."""
    shared = one.ring.starts.keys() & other.ring.starts.keys()
    if words := shared & other.names.keys():  # a synset asked for by its name
        one = one.without(words)
    return one, other.without(shared - words) if shared else other


def _named(nodes: list[Node]) -> dict[int, str]:
    return {node.number: node.name for node in nodes}


def _path(cost: float, links: list[Link]) -> GraphPath:
    steps = []
    for link in links:
        head, tail = (link.near, link.far) if link.forward else (link.far, link.near)
        roles = link.cause_role or None, link.effect_role or None
        steps.append(Step(head, link.relation, tail, link.forward, link.weight, link.kb, *roles))
    return GraphPath([links[0].near, *(link.far for link in links)], steps, cost)
