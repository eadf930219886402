"""The cheapest few paths between two words, the same on either engine."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from kee.facts import FORM_OF
from kee.graph.links import EDGE_SCHEMA, Link, Node
from kee.graph.results import GraphPath, Paths, Step
from kee.graph.routes import VAGUE, Ring, Route, cheapest_routes, step_cost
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


class _End(NamedTuple):
    names: dict[int, str]
    ring: Ring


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

    def _search(self, start: str, end: str, top: int, hops: int) -> Paths:
        (names, one), (other_names, other) = self._end(start), self._end(end)
        if same := names.keys() & other_names.keys():
            cost, name = min((one.starts[node] + other.starts[node], names[node]) for node in same)
            paths = [GraphPath([name], [], cost)]
        else:
            routes = cheapest_routes(self._links, one, other, top, hops)
            # Rounded, so that names and not the order of a sum decide between equal paths.
            walks = sorted((round(cost, 6), links) for cost, links in self._walks(one, routes, other))
            paths = [_path(*walk) for walk in walks[:top]]
        return Paths(list(names.values()), list(other_names.values()), paths)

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
        return _End(own | lemmas, Ring.of(starts, pa.concat_tables([edges, more])))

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

    def _walks(self, one: Ring, routes: list[Route], other: Ring) -> Iterator[tuple[float, list[Link]]]:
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


def _named(nodes: list[Node]) -> dict[int, str]:
    return {node.number: node.name for node in nodes}


def _path(cost: float, links: list[Link]) -> GraphPath:
    steps = []
    for link in links:
        head, tail = (link.near, link.far) if link.forward else (link.far, link.near)
        roles = link.cause_role or None, link.effect_role or None
        steps.append(Step(head, link.relation, tail, link.forward, link.weight, link.kb, *roles))
    return GraphPath([links[0].near, *(link.far for link in links)], steps, cost)
