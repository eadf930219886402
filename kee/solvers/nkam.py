"""The neural knowledge activated method: a classifier of (pronoun, candidate) pairs with one hidden layer.

It is fitted in torch (nkam_fitting.py) and applied here in NumPy, since loading torch takes longer than
scoring a whole test set.
"""

from collections.abc import Mapping

import numpy as np
from scipy.special import softmax

from kee.solvers.context_solver import ContextSolver
from kee.vectors import Floats, Vectors


class Nkam(ContextSolver):
    def __init__(self, vectors: Vectors, weights: Mapping[str, Floats]) -> None:
        super().__init__(vectors)
        self._pronoun, self._candidate = np.hsplit(weights["hidden.weight"], 2)
        self._hidden_bias = weights["hidden.bias"]
        self._output, self._output_bias = weights["output.weight"][0], weights["output.bias"]

    def weigh(self, pronoun: Floats, candidates: Floats) -> tuple[Floats, Floats]:
        hidden = candidates @ self._candidate.T + (self._pronoun @ pronoun + self._hidden_bias)
        active = self._output * (hidden > 0)
        logits = (active * hidden).sum(axis=1) + self._output_bias
        log_probabilities = -np.logaddexp(0, -logits)
        return softmax(log_probabilities), active @ self._candidate
