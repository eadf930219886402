"""The paper's best system: 0.7 NKAM + 0.3 USSM, each normalised over the candidates."""

from kee.solvers.context_solver import ContextSolver
from kee.solvers.nkam import Nkam
from kee.solvers.ussm import Ussm
from kee.vectors import Floats

NKAM_SHARE = 0.7


class Combined(ContextSolver):
    def __init__(self, nkam: Nkam) -> None:
        super().__init__(nkam.vectors)
        self._nkam, self._ussm = nkam, Ussm(nkam.vectors)

    def weigh(self, pronoun: Floats, candidates: Floats) -> tuple[Floats, Floats]:
        both = zip(self._nkam.weigh(pronoun, candidates), self._ussm.weigh(pronoun, candidates), strict=True)
        shares, directions = (NKAM_SHARE * nkam + (1 - NKAM_SHARE) * ussm for nkam, ussm in both)
        return shares, directions
