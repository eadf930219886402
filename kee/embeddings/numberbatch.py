"""The recipe of ConceptNet Numberbatch (Speer, Chin and Havasi 2017)."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from itertools import chain, compress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from kee.embeddings.vector_files import VectorFile
from kee.embeddings.word_graph import Links, both_ends, spellings
from kee.vectors import Floats, make_unit, unit_rows

ROUNDS = 5
MIN_SEEN = 3
MAX_SPREAD = 20


def retrofit_numberbatch(sources: Sequence[VectorFile], pairs: pa.Table) -> tuple[list[str], Floats]:
    """The sources' words and then the graph's own terms, with unit vectors."""
    rows = {word: row for row, word in enumerate(dict.fromkeys(chain(*(one.words for one in sources))))}
    core_terms, rare_terms = _graph_terms(pairs, list(rows))
    words, core = [*rows, *core_terms, *rare_terms], len(rows) + len(core_terms)
    graph = Links.among(words, pairs).matrix(len(words))
    core_graph = graph[:core, :core]
    parts = [
        _retrofit(one.matrix, np.array([rows[word] for word in one.words]), core_graph) for one in sources
    ]
    merged = parts[0] if len(parts) == 1 else _merge(parts)
    matrix = _spread(np.pad(merged, ((0, len(rare_terms)), (0, 0))), graph)
    reached = np.asarray(matrix.any(axis=1))
    # A graph that touches no source has nothing to add, and prefixes alone would hide that.
    unknown = list(compress(words, ~reached)) if graph[: len(rows)].nnz else []
    return with_unknown_words(list(compress(words, reached)), matrix[reached], unknown)


def with_unknown_words(words: list[str], matrix: Floats, unknown: Sequence[str]) -> tuple[list[str], Floats]:
    """Each gets the mean of the known words with its longest prefix, or is left out if it shares none."""
    if not unknown:
        return words, matrix
    order = sorted(range(len(words)), key=words.__getitem__)
    ordered = [words[row] for row in order]

    @cache
    def mean_of(prefix: str) -> Floats | None:
        sharing = order[bisect_left(ordered, prefix) : bisect_left(ordered, prefix + "\U0010ffff")]
        return matrix[sharing].mean(axis=0) if sharing else None

    result = np.zeros((len(unknown), matrix.shape[1]), np.float32)
    for row, word in enumerate(unknown):
        means = (mean_of(word[:length]) for length in range(min(len(word), 100), 0, -1))
        result[row] = next((mean for mean in means if mean is not None), 0)
    filled = np.asarray(result.any(axis=1))
    return [*words, *compress(unknown, filled)], np.concatenate([matrix, result[filled]])


def _graph_terms(pairs: pa.Table, words: list[str]) -> tuple[list[str], list[str]]:
    """Terms that no source has: those seen often enough to take part in retrofitting, and the rest."""
    seen = pa.Table.from_struct_array(pc.value_counts(both_ends(pairs)))
    new = seen.filter(~pc.field("values").isin(spellings(words)))
    terms = new.sort_by([("counts", "descending"), ("values", "ascending")])["values"].to_pylist()
    often = len(new.filter(pc.field("counts") >= MIN_SEEN))
    return terms[:often], terms[often:]


def _retrofit(matrix: Floats, rows: NDArray[np.int64], graph: sparse.csr_array) -> Floats:
    """A term with a vector of its own is drawn halfway back to it after every round; others float."""
    own = np.zeros((graph.shape[0], matrix.shape[1]), np.float32)
    own[rows] = _centred(unit_rows(matrix))
    linked = np.flatnonzero(np.diff(graph.indptr))
    looped = graph[linked][:, linked] + sparse.eye_array(len(linked), dtype=np.float32)
    anchors = moved = own[linked]
    anchored = anchors.sum(axis=0)
    for _ in range(ROUNDS):
        moved = make_unit(looped @ moved)
        # Taking out the common drift keeps words from clumping around hubs. Unlinked words count as unmoved.
        drift = (moved.sum(axis=0) - anchored) / np.float32(len(own))
        np.subtract(moved, drift, out=moved, where=moved.any(axis=1, keepdims=True))
        make_unit(np.add(make_unit(moved), anchors, out=moved))
    own[linked] = moved
    return own


def _centred(unit: Floats) -> Floats:
    centred = make_unit(unit - unit.mean(axis=0))
    return centred if centred.any(axis=1).all() else unit  # a lone vector is its own mean


def _merge(parts: list[Floats]) -> Floats:
    """Project the sources, side by side, on the leading singular vectors of the terms that all have."""
    joined = np.hstack(parts)
    dim = max(part.shape[1] for part in parts)
    in_all = np.logical_and.reduce([part.any(axis=1) for part in parts])
    shared = joined[in_all] if in_all.sum() >= joined.shape[1] else joined
    axes = np.linalg.eigh((shared.T @ shared).astype(np.float64)).eigenvectors[:, ::-1][:, :dim]
    return unit_rows(joined @ axes.astype(np.float32))


def _spread(matrix: Floats, graph: sparse.csr_array) -> Floats:
    """Give each term without a vector the weighted mean of its neighbours, working outwards."""
    empty = np.flatnonzero(~matrix.any(axis=1))
    for _ in range(MAX_SPREAD):
        means = graph[empty] @ matrix
        if not (reached := means.any(axis=1)).any():
            break
        matrix[empty[reached]] = unit_rows(means[reached])
        empty = empty[~reached]
    return matrix
