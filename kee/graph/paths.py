"""The cheapest few paths between two words, the same on either engine."""

from collections import OrderedDict, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from kee.facts import SENSE
from kee.graph.ends import End, find_ends
from kee.graph.links import Link
from kee.graph.results import GraphPath, Paths, Step
from kee.graph.routes import VAGUE, Ring, Route, cheapest_routes, nearest, step_cost
from kee.graph.settings import PathSettings
from kee.graph.store import GraphStore

REMEMBERED_WORDS = 4_096

Walk = tuple[float, list[Link]]


class PathFinder:
    """Made once for many searches: it remembers the neighbours of the words that it was asked about."""

    def __init__(self, store: GraphStore, kbs: Sequence[str] | None = None) -> None:
        self._links = store.links(kbs)
        self._version = self._links.version()
        self._ends: OrderedDict[str, End] = OrderedDict()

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
            self._ends.clear()

    def distance(self, start: str, end: str, hops: int = 2) -> tuple[int, float] | None:
        """The hops and cost of the shortest path of one hop or two, without fetching its facts."""
        one, other = self._end(start), self._end(end)
        if not one.names.keys().isdisjoint(other.names):
            return None
        one, other = _apart(one, other)
        return nearest(one.ring, other.ring, hops)

    def prepare(self, words: Iterable[str]) -> None:
        """Fetch these words' neighbours together, which is several times faster than one by one."""
        self._ends |= find_ends(self._links, (word for word in words if word not in self._ends))
        while len(self._ends) > REMEMBERED_WORDS:
            self._ends.popitem(last=False)

    def _end(self, word: str) -> End:
        if word not in self._ends:
            self.prepare([word])
        self._ends.move_to_end(word)
        return self._ends[word]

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

    def _from_word_to_word(self, one: End, walks: list[Walk], other: End) -> Iterator[Walk]:
        """Add the Sense edge at each end of a walk that is a synset."""
        first = self._sense_links(one, {links[0].near_number for _, links in walks})
        last = self._sense_links(other, {links[-1].far_number for _, links in walks})
        for cost, links in walks:
            start, end = links[0].near_number, links[-1].far_number
            if start in first and end in last:
                yield cost, [*(link.turned() for link in first[start]), *links, *last[end]]

    def _sense_links(self, end: End, nodes: set[int]) -> dict[int, list[Link]]:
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


def _apart(one: End, other: End) -> tuple[End, End]:
    """A synset of both words is a start of one alone, or a route could leave it and come back to it."""
    shared = one.ring.starts.keys() & other.ring.starts.keys()
    if words := shared & other.names.keys():  # a synset asked for by its name
        one = one.without(words)
    return one, other.without(shared - words) if shared else other


def _path(cost: float, links: list[Link]) -> GraphPath:
    steps = []
    for link in links:
        head, tail = (link.near, link.far) if link.forward else (link.far, link.near)
        roles = link.cause_role or None, link.effect_role or None
        steps.append(Step(head, link.relation, tail, link.forward, link.weight, link.kb, *roles))
    return GraphPath([links[0].near, *(link.far for link in links)], steps, cost)
