"""The graph's edges among the words of some problems."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from kee.facts import SENSE, is_negative
from kee.graph.links import Link
from kee.graph.links import Links as GraphLinks
from kee.solvers.reading.lexicon import Ids, Lexicon

UNLINKED, SYNONYM, OPPOSITE, BROADER, NARROWER, PLACE, PART, USE, EVENT, RELATED = range(10)
"""The kinds of link. Of several between two words, the first in this order counts."""
KINDS = RELATED
_RELATIONS = {
    SYNONYM: "Synonym SimilarTo FormOf DerivedFrom PertainsTo VerbGroup",
    BROADER: "IsA Hypernym InstanceOf MannerOf",
    PLACE: "AtLocation LocatedNear",
    PART: "PartOf HasA MadeOf MemberOf HasProperty",
    USE: "UsedFor CapableOf ReceivesAction CreatedBy",
    EVENT: "Causes CausesDesire Entails HasFirstSubevent HasLastSubevent HasPrerequisite HasSubevent "
    "MotivatedByGoal",
}
_KIND_OF = {name: kind for kind, names in _RELATIONS.items() for name in names.split()}
# A sense weighs 1 / its rank. Rare senses would link almost any two common words.
_LEAST_SENSE_WEIGHT = 0.3


class Edge(NamedTuple):
    head: str
    relation: str
    tail: str
    kb: str

    def __str__(self) -> str:
        return f"{self.head} -[{self.relation}]-> {self.tail}"


def edges_between(graph: GraphLinks, asked: Sequence[str], words: Sequence[str]) -> list[Edge]:
    """From `asked`, which are among `words`: direct edges, shared synsets, and edges between synsets."""
    numbers = {node.name: node.number for node in graph.nodes(words)}
    near, far = [numbers[word] for word in asked if word in numbers], list(numbers.values())
    edges = {_edge(link, link.near, link.far) for link in graph.links(near, far)}
    senses = graph.edges(far, None).filter(pc.field("relation") == SENSE)
    synsets = senses.filter(pc.field("weight") >= _LEAST_SENSE_WEIGHT)["far"].unique().to_pylist()
    members: dict[int, list[Link]] = defaultdict(list)
    for sense in graph.links(far, synsets):
        if sense.weight >= _LEAST_SENSE_WEIGHT:
            members[sense.far_number].append(sense)
    wanted = set(asked)
    starts = {synset: [one for one in own if one.near in wanted] for synset, own in members.items()}
    for synset, own in starts.items():
        edges.update(
            Edge(one.near, "Synonym", two.near, one.kb) for one, two in product(own, members[synset])
        )
    for link in graph.links([synset for synset, own in starts.items() if own], synsets):
        pairs = product(starts[link.near_number], members[link.far_number])
        edges.update(_edge(link, one.near, two.near) for one, two in pairs)
    return sorted(edge for edge in edges if edge.head != edge.tail)


def _edge(link: Link, near: str, far: str) -> Edge:
    head, tail = (near, far) if link.forward else (far, near)
    return Edge(head, link.relation, tail, link.kb)


class Links:
    def __init__(self, lexicon: Lexicon) -> None:
        asked = np.unique(np.concatenate([question.asked for question in lexicon.questions]))
        names = sorted({lexicon.lemmas[word] for word in asked}), sorted(set(lexicon.lemmas))
        edges = edges_between(lexicon.graph, *names) if lexicon.graph else []
        ids = dict(zip(lexicon.lemmas, lexicon.lemma_ids.tolist(), strict=True))
        self._edges = edges
        self._size = len(lexicon.words)
        kind_of = {relation: _kind(relation) for relation in {edge.relation for edge in edges}}
        rows = [(ids[edge.head], ids[edge.tail], kind_of[edge.relation]) for edge in self._edges]
        heads, tails, kinds = np.array(rows, np.int64).reshape(-1, 3).T
        # The last pair is one that no search passes.
        pairs = np.concatenate([heads * self._size + tails, tails * self._size + heads, [self._size**2]])
        kinds = np.concatenate([kinds, np.where(kinds == BROADER, NARROWER, kinds), [UNLINKED]])
        origins = np.arange(len(pairs)) % max(len(heads), 1)
        order = np.lexsort((origins, kinds, pairs))
        self._pairs, self._kinds, self._origins = pairs[order], kinds[order].astype(np.int8), origins[order]

    def kinds(self, lemmas: Ids, others: Ids) -> NDArray[np.int8]:
        """(lemmas, others)"""
        pairs = lemmas[:, None] * self._size + others
        places = self._pairs.searchsorted(pairs)
        return np.asarray(self._kinds[places] * (self._pairs[places] == pairs))

    def edge(self, lemma: int, other: int) -> Edge:
        return self._edges[int(self._origins[self._pairs.searchsorted(lemma * self._size + other)])]


def _kind(relation: str) -> int:
    return OPPOSITE if is_negative(relation) else _KIND_OF.get(relation, RELATED)
