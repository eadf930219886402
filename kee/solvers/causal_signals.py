"""The signals that the `causal` and `cooccurrence` solvers add up."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from kee.cypher import load_query
from kee.graph.store import GraphStore
from kee.solvers.causal import PairSolver, Scored, Signal
from kee.solvers.causal_pairs import CausalEdge, CausalPairs, Meanings
from kee.solvers.causal_words import WordPairs
from kee.solvers.cooccurrence import Corpus, together
from kee.solvers.tone import tones_by_edges, tones_by_vectors
from kee.vectors import Vectors

# Round numbers that give the signals a like spread on COPA's development half; the corpus gets double.
PAIR_WEIGHT = 1.0
NEIGHBOUR_WEIGHT = 0.6
LINK_WEIGHT = 4.0
CORPUS_WEIGHT = 0.6
EDGE_TONE_WEIGHT = 5.0
VECTOR_TONE_WEIGHT = 0.75
_TONE_GAIN = 5


def causal_solver(store: GraphStore, vectors: Vectors | None, corpus: Corpus | None) -> PairSolver:
    edges = _causal_edges(store)
    degrees = Counter(dict(zip(*store.run(load_query("causal/degrees")).to_pydict().values(), strict=True)))
    known = degrees.copy()
    meanings = None
    if vectors:
        known.update(dict(zip(vectors.words, vectors.counts.tolist(), strict=True)))
        meanings = Meanings(vectors)
    by_edges = partial(tones_by_edges, list(chain.from_iterable(edges.values())))
    signals = {
        "shared links": Signal("graph", LINK_WEIGHT, partial(_shared_links, store, degrees)),
        "tone by edges": Signal("graph", EDGE_TONE_WEIGHT, partial(_tone, by_edges), negatable=True),
    }
    for kb, of_kb in sorted(edges.items()):
        pairs = CausalPairs(of_kb, known)
        signals[f"{kb} pairs"] = Signal(kb, PAIR_WEIGHT, partial(_own_pairs, pairs))
        if meanings:
            signals[f"{kb} neighbours"] = Signal(kb, NEIGHBOUR_WEIGHT, partial(_near_pairs, pairs, meanings))
    if meanings:
        by_vectors = partial(_tone, partial(tones_by_vectors, meanings))
        signals["tone by vectors"] = Signal("vectors", VECTOR_TONE_WEIGHT, by_vectors, negatable=True)
    if corpus:
        signals["co-occurrence"] = _corpus_signal(corpus, known)
    return PairSolver(known, signals)


def cooccurrence_solver(corpus: Corpus) -> PairSolver:
    known = dict(zip(corpus.words, corpus.counts.tolist(), strict=True))
    return PairSolver(known, {"co-occurrence": _corpus_signal(corpus, known)})


def _causal_edges(store: GraphStore) -> dict[str, list[CausalEdge]]:
    edges = defaultdict(list)
    table = store.run(load_query("causal/causes")).to_pydict()
    for kb, *edge in zip(*(table[name] for name in ("kb", *CausalEdge._fields)), strict=True):
        edges[kb].append(CausalEdge(*edge))
    return edges


def _own_pairs(edges: CausalPairs, pairs: WordPairs) -> Scored:
    view = edges.itself(pairs.words)
    return Scored(edges.strength(view, pairs), lambda pair: str(edges.support(view, *pairs.rows(pair))))


def _near_pairs(edges: CausalPairs, meanings: Meanings, pairs: WordPairs) -> Scored:
    view = edges.neighbours(pairs.words, meanings)
    values = edges.lift(view, pairs)

    def cite(pair: int) -> str:
        named = " -> ".join(pairs.names(pair))
        if values[pair] < 0:
            return f"pairs like {named} are rarer than by chance"
        return f"{named} is like {edges.support(view, *pairs.rows(pair))}"

    return Scored(values, cite)


def _shared_links(store: GraphStore, degrees: Counter[str], pairs: WordPairs) -> Scored:
    """From 0 to 1: how alike two words' neighbours in the graph are. A word is its own neighbour."""
    words = pairs.words
    found = store.run(load_query("causal/links"), words=list(words)).to_pydict()
    links = {*zip(found["word"], found["neighbour"], strict=True), *zip(words, words, strict=True)}
    names = sorted({neighbour for _, neighbour in links}, key=lambda name: (degrees[name], name))
    rows, columns = ({name: place for place, name in enumerate(axis)} for axis in (words, names))
    places = np.array([(rows[word], columns[neighbour]) for word, neighbour in links]).T
    # A neighbour that is linked to everything says little.
    worth = np.array([degrees[name] + 1 for name in names]) ** -0.5
    linked = csr_array((worth[places[1]], tuple(places)))
    sizes = np.sqrt((linked**2).sum(axis=1))

    def cite(pair: int) -> str:
        named = " and ".join(pairs.names(pair))
        if pairs.names(pair) in links:
            return f"{named} are linked"
        first, second = (linked.indices[slice(*linked.indptr[row : row + 2])] for row in pairs.rows(pair))
        shared = np.intersect1d(first, second, assume_unique=True)[:3]
        return f"{named} are both linked to {', '.join(names[column] for column in shared)}"

    return Scored(
        np.sqrt(pairs.products(linked, linked) / (sizes[pairs.causes] * sizes[pairs.effects])), cite
    )


def _tone(tones_of: Callable[[Sequence[str]], NDArray[np.float64]], pairs: WordPairs) -> Scored:
    """Good things mostly come of good things, and bad of bad."""
    tones = np.tanh(_TONE_GAIN * tones_of(pairs.words))

    def cite(pair: int) -> str:
        return " and ".join(
            f"{pairs.words[row]} is {'pleasant' if tones[row] > 0 else 'unpleasant'}"
            for row in pairs.rows(pair)
        )

    return Scored(tones[pairs.causes] * tones[pairs.effects], cite)


def _corpus_signal(corpus: Corpus, known: Mapping[str, float]) -> Signal:
    def score(pairs: WordPairs) -> Scored:
        values = together(corpus, pairs, known)

        def cite(pair: int) -> str:
            named = " and ".join(pairs.names(pair))
            return f"{named} meet {np.exp(values[pair]):.1f} times as often as by chance"

        return Scored(values, cite)

    return Signal("corpus", CORPUS_WEIGHT, score)
