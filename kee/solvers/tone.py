"""How pleasant each word is, spread from a few model-written seeds. Positive is pleasant."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from kee.solvers.causal_pairs import CausalEdge, Meanings

_PLEASANT = (
    "good happy pleased glad success win praise love enjoy smile safe healthy clean improve help delighted"
)
_UNPLEASANT = "bad sad angry afraid failure lose blame hate suffer cry danger sick dirty damage hurt annoyed"
_SEEDS = dict.fromkeys(_PLEASANT.split(), 1.0) | dict.fromkeys(_UNPLEASANT.split(), -1.0)
_ROUNDS = 5
# So many neutral edges are imagined for each word, so that one edge settles little.
_PRIOR_EDGES = 3


def tones_by_vectors(meanings: Meanings, words: Sequence[str]) -> NDArray[np.float64]:
    axis = np.array(list(_SEEDS.values())) @ meanings.of(list(_SEEDS))
    return np.asarray(meanings.of(words) @ axis / max(float(np.linalg.norm(axis)), 1))


def tones_by_edges(edges: Sequence[CausalEdge], words: Sequence[str]) -> NDArray[np.float64]:
    """A word takes the mean tone of its causes and effects; the opposite where one side is negated."""
    index = {word: row for row, word in enumerate(words)}
    ends = [[index.setdefault(end, len(index)) for end in edge[:2]] for edge in edges]
    signed = [np.log1p(e.times) * (1 if e.cause_negated == e.effect_negated else -1) for e in edges]
    graph = csr_array((signed, tuple(np.array(ends, int).reshape(-1, 2).T)), (len(index), len(index)), float)
    graph += graph.T
    degrees = abs(graph).sum(axis=1)
    tones = seeds = np.array([_SEEDS.get(word, 0) for word in index])
    for _ in range(_ROUNDS):
        spread = graph @ tones / (degrees + _PRIOR_EDGES)
        # Centred, or the commonest seed ("glad") would tint every word.
        centre = spread @ degrees / max(degrees.sum(), 1)
        tones = np.where(seeds != 0, seeds, spread - centre * (degrees > 0))
    return tones[: len(words)]
