"""The unsupervised semantic similarity method: the candidate whose context is most like the pronoun's."""

import numpy as np
from scipy.special import softmax

from kee.solvers.context_solver import ContextSolver
from kee.vectors import Floats, unit_rows


class Ussm(ContextSolver):
    def weigh(self, pronoun: Floats, candidates: Floats) -> tuple[Floats, Floats]:
        lengths: Floats = np.linalg.norm(candidates, axis=1, keepdims=True)
        lengths[lengths == 0] = 1
        directions = unit_rows(pronoun) / lengths
        cosines = (directions * candidates).sum(axis=1)
        return softmax(cosines), directions
