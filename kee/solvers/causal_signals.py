"""The signals that the `causal` and `cooccurrence` solvers add up."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from kee.cypher import load_query
from kee.graph.store import GraphStore
from kee.solvers.causal import Grid, PairSolver, Signal
from kee.solvers.causal_pairs import CausalEdge, CausalPairs, Meanings
from kee.solvers.cooccurrence import Corpus, following
from kee.solvers.tone import tones_by_edges, tones_by_vectors
from kee.vectors import Vectors

# Round numbers that give the signals about equal spread on COPA's development half.
PAIR_WEIGHT = 1.0
NEIGHBOUR_WEIGHT = 1.0
LINK_WEIGHT = 1.0
ORDER_WEIGHT = 1.0
EDGE_TONE_WEIGHT = 1.0
VECTOR_TONE_WEIGHT = 1.0


def causal_solver(store: GraphStore, vectors: Vectors | None, corpus: Corpus | None) -> PairSolver:
    edges = _causal_edges(store)
    known: Counter[str] = Counter()
    if vectors:
        known.update(dict(zip(vectors.words, vectors.counts.tolist(), strict=True)))
    all_edges = [edge for of_kb in edges.values() for edge in of_kb]
    for edge in all_edges:
        known[edge.cause] += edge.times
        known[edge.effect] += edge.times
    meanings = Meanings(vectors) if vectors else None
    signals = {
        "shared links": Signal("graph", LINK_WEIGHT, partial(_shared_links, store)),
        "tone by edges": Signal(
            "graph", EDGE_TONE_WEIGHT, lambda words: _tone(words, tones_by_edges(all_edges, words)), True
        ),
    }
    for kb, of_kb in sorted(edges.items()):
        pairs = CausalPairs(of_kb, known)
        signals[f"{kb} pairs"] = Signal(kb, PAIR_WEIGHT, partial(_own_pairs, pairs))
        if meanings:
            signals[f"{kb} neighbours"] = Signal(kb, NEIGHBOUR_WEIGHT, partial(_near_pairs, pairs, meanings))
    if meanings:
        signals["tone by vectors"] = Signal(
            "vectors", VECTOR_TONE_WEIGHT, lambda words: _tone(words, tones_by_vectors(meanings, words)), True
        )
    if corpus:
        signals["order"] = Signal("corpus", ORDER_WEIGHT, partial(_order, corpus, known))
    return PairSolver(known, signals)


def cooccurrence_solver(corpus: Corpus) -> PairSolver:
    known = dict(zip(corpus.words, corpus.counts.tolist(), strict=True))
    return PairSolver(known, {"order": Signal("corpus", ORDER_WEIGHT, partial(_order, corpus, known))})


def _causal_edges(store: GraphStore) -> dict[str, list[CausalEdge]]:
    edges = defaultdict(list)
    table = store.run(load_query("causal/causes")).to_pydict()
    for kb, *edge in zip(*(table[name] for name in ("kb", *CausalEdge._fields)), strict=True):
        edges[kb].append(CausalEdge(*edge))
    return edges


def _own_pairs(pairs: CausalPairs, words: Sequence[str]) -> Grid:
    view = pairs.itself(words)
    return Grid(pairs.strength(view), lambda cause, effect: str(pairs.support(view, cause, effect)))


def _near_pairs(pairs: CausalPairs, meanings: Meanings, words: Sequence[str]) -> Grid:
    view = pairs.neighbours(words, meanings)
    scores = pairs.lift(view)

    def cite(cause: int, effect: int) -> str:
        pair = f"{words[cause]} -> {words[effect]}"
        if scores[cause, effect] < 0:
            return f"pairs like {pair} are rarer than by chance"
        return f"{pair} is like {pairs.support(view, cause, effect)}"

    return Grid(scores, cite)


def _shared_links(store: GraphStore, words: Sequence[str]) -> Grid:
    """From 0 to 1: how alike two words' neighbours in the graph are. A word is its own neighbour."""
    found = store.run(load_query("causal/links"), words=list(words)).to_pydict()
    links = {*zip(found["word"], found["neighbour"], strict=True), *zip(words, words, strict=True)}
    names = sorted({neighbour for _, neighbour in links})
    rows, columns = ({name: place for place, name in enumerate(axis)} for axis in (words, names))
    places = np.array([(rows[word], columns[neighbour]) for word, neighbour in links]).T
    linked = csr_array((np.ones(len(links)), tuple(places)))
    sizes = np.sqrt(linked.sum(axis=1))

    def cite(cause: int, effect: int) -> str:
        pair = f"{words[cause]} and {words[effect]}"
        if (words[cause], words[effect]) in links:
            return f"{pair} are linked"
        shared = np.intersect1d(
            *(linked.indices[slice(*linked.indptr[row : row + 2])] for row in (cause, effect))
        )
        return f"{pair} are both linked to {', '.join(names[column] for column in shared[:3])}"

    return Grid(np.sqrt((linked @ linked.T).toarray() / np.outer(sizes, sizes)), cite)


def _tone(words: Sequence[str], tones: NDArray[np.float64]) -> Grid:
    """Good things mostly come of good things, and bad of bad."""

    def cite(*rows: int) -> str:
        return " and ".join(
            f"{words[row]} is {'pleasant' if tones[row] > 0 else 'unpleasant'}" for row in rows
        )

    return Grid(np.outer(tones, tones), cite)


def _order(corpus: Corpus, known: Mapping[str, float], words: Sequence[str]) -> Grid:
    scores = following(corpus, {word: row for row, word in enumerate(words)}, known)

    def cite(cause: int, effect: int) -> str:
        return f"{words[effect]} follows {words[cause]} {np.exp(scores[cause, effect]):.2g} times as often as by chance"

    return Grid(scores, cite)
