"""What a word stands for at one end of a path: itself, its lemmas and their senses, with their neighbours."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from kee.facts import FORM_OF, SENSE
from kee.graph.links import Link, Links, Node
from kee.graph.routes import Neighbours, Ring, edge_costs, hub_cost
from kee.inflections import lemmas_of
from kee.text import normalise

LEMMA_COST = 0.5
# A word that the graph knows also stands for a lemma found by its ending only if that has this many times
# its edges. "dogs" then stands for "dog", and "news" does not for "new".
LEMMA_LEAD = 4
MOST_LEMMAS = 2  # "leaves" is a form of "leaf" and of "leave"

Names = dict[int, str]


class End(NamedTuple):
    """A word's senses are starts too, so that the steps to them leave room for the links between synsets."""

    names: Names
    ring: Ring
    around: Mapping[int, Neighbours]
    """Of each start."""

    def without(self, senses: Collection[int]) -> "End":
        starts = {node: cost for node, cost in self.ring.starts.items() if node not in senses}
        return End(self.names, Ring.of(starts, self.around), self.around)


def find_ends(links: Links, words: Iterable[str]) -> dict[str, End]:
    """Of many words at once, since a question to the graph costs more than its answer."""
    spellings = {word: list(dict.fromkeys([normalise(word, cased=True), normalise(word)])) for word in words}
    guesses = {word: lemmas_of(own[-1]) for word, own in spellings.items()}
    asked = {name for word in spellings for name in (*spellings[word], *guesses[word])}
    known, seen = {node.name: node for node in links.nodes(sorted(asked))}, _Surroundings(links)

    def nodes(names: list[str]) -> list[Node]:
        return [known[name] for name in names if name in known]

    seen.fetch(node.number for names in spellings.values() for node in nodes(names))
    own = {
        word: [node for node in nodes(names) if node.number in seen.around]
        for word, names in spellings.items()
    }
    forms = seen.form_links()
    lemmas = {word: _lemmas(own[word], nodes(guesses[word]), guesses[word], forms) for word in own}
    seen.fetch(node for names in lemmas.values() for node in names)
    seen.fetch([synset for senses in seen.senses.values() for synset in senses])
    return {word: seen.end({node.number: node.name for node in own[word]}, lemmas[word]) for word in own}


def _lemmas(
    own: list[Node], guessed: list[Node], guesses: list[str], forms: Mapping[int, list[Link]]
) -> Names:
    """By FormOf: first those that the ending suggests too, then the heaviest. Else by the ending alone."""
    numbers = [node.number for node in own]
    stated = [link for node in numbers for link in forms.get(node, ()) if link.far_number not in numbers]
    stated.sort(key=lambda link: (link.far not in guesses, -link.weight, link.far))
    if stated:
        return dict(list({link.far_number: link.far for link in stated}.items())[:MOST_LEMMAS])
    likely = [node for node in guessed if node.degree > LEMMA_LEAD * sum(one.degree for one in own)]
    return {node.number: node.name for node in likely[:1]}


class _Surroundings:
    """The edges of the nodes fetched so far. A node that the chosen bases do not touch is absent."""

    def __init__(self, links: Links) -> None:
        self._links = links
        self.around: dict[int, Neighbours] = {}
        self.senses: dict[int, dict[int, float]] = defaultdict(dict)
        """For a word, the cost of going on from each of its synsets."""
        self._forms: list[tuple[int, int]] = []

    def fetch(self, nodes: Iterable[int]) -> None:
        if not (wanted := sorted(set(nodes) - self.around.keys())):
            return
        edges = self._links.edges(wanted, None).sort_by("near")
        near, far, degrees = (edges[name].to_numpy() for name in ("near", "far", "degree"))
        costs = edge_costs(edges)
        found, firsts = np.unique(near, return_index=True)
        for node, rows in zip(found.tolist(), map(slice, firsts, [*firsts[1:], None]), strict=False):
            self.around[node] = Neighbours(far[rows], degrees[rows], costs[rows])
        senses, forms = (
            np.asarray(pc.and_(pc.equal(edges["relation"], relation), edges["forward"]))
            for relation in (SENSE, FORM_OF)
        )
        through = costs[senses] + hub_cost(degrees[senses])
        for cost, word, synset in zip(
            through.tolist(), near[senses].tolist(), far[senses].tolist(), strict=True
        ):
            self.senses[word][synset] = min(cost, self.senses[word].get(synset, cost))
        self._forms += zip(near[forms].tolist(), far[forms].tolist(), strict=True)

    def form_links(self) -> dict[int, list[Link]]:
        found = defaultdict(list)
        sides = [sorted(set(side)) for side in zip(*self._forms, strict=True)]
        for link in self._links.links(*sides) if sides else ():
            if link.relation == FORM_OF and link.forward:
                found[link.near_number].append(link)
        return found

    def end(self, own: Names, lemmas: Names) -> End:
        lemmas = {node: name for node, name in lemmas.items() if node in self.around}
        words = dict.fromkeys(own, 0.0) | dict.fromkeys(lemmas, LEMMA_COST if own else 0.0)
        senses = (
            (words[word] + cost, synset) for word in words for synset, cost in self.senses[word].items()
        )
        starts = {
            synset: cost for cost, synset in sorted(senses, reverse=True) if synset in self.around
        } | words
        around = {node: self.around[node] for node in starts}
        return End(own | lemmas, Ring.of(starts, around), around)
