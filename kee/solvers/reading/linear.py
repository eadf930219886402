"""`reader`'s linear model, on the keys of `crosses` and on pooled match features."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array

from kee.solvers.reading.crosses import Keys
from kee.solvers.reading.lexicon import Ids
from kee.vectors import Floats

# Every weight has the same Gaussian prior, so a feature's scale is how freely it may be used.
_POOLED_SCALE = 0.03
_ITERATIONS = 25


@dataclass(frozen=True)
class Crosses:
    """The keys of many choices, end to end."""

    keys: Keys
    values: Floats
    starts: Ids
    """Of each choice, and then the end."""

    def matrix(self, known: Keys) -> csr_array:
        """(choices, known keys), which are sorted. Any other key is left out."""
        order = self.keys.argsort()  # searching in order is many times quicker
        columns = np.empty(len(order), np.int32)
        columns[order] = known.searchsorted(self.keys[order]).clip(max=len(known) - 1)
        values = self.values * (known[columns] == self.keys)
        matrix = csr_array((values, columns, self.starts.copy()), (len(self.starts) - 1, len(known)))
        matrix.eliminate_zeros()
        return matrix


def fit_linear(crosses: Crosses, pooled: Floats, choices: Ids, answers: Ids) -> tuple[Keys, Floats, Floats]:
    """Softmax regression. Gives the keys that recur, their weights, and those of `pooled`."""
    keys, counts = np.unique(crosses.keys, return_counts=True)
    keys = keys[counts >= min(2, counts.max())]
    sparse, starts = crosses.matrix(keys), choices.cumsum() - choices
    right = starts + answers
    contrast = pooled - np.repeat(np.add.reduceat(pooled, starts) / choices[:, None], choices, 0)
    scale = (_POOLED_SCALE / (2 * contrast.std(0) + 0.01)).astype(np.float32)
    dense = pooled * scale

    def cost(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        of_keys, of_pooled = np.split(weights.astype(np.float32), [len(keys)])
        logits = (sparse @ of_keys + dense @ of_pooled).astype(np.float64)
        logits -= np.repeat(np.logaddexp.reduceat(logits, starts), choices)
        errors = np.exp(logits).astype(np.float32)
        errors[right] -= 1
        return weights @ weights / 2 - logits[right].sum(), weights + np.append(
            errors @ sparse, errors @ dense
        )

    start, options = np.zeros(len(keys) + len(scale)), {"maxiter": _ITERATIONS, "maxcor": 4}
    weights = minimize(cost, start, jac=True, method="L-BFGS-B", options=options).x.astype(np.float32)
    return keys, weights[: len(keys)], weights[len(keys) :] * scale
