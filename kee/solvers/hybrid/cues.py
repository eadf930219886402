"""What `hybrid` weighs. A candidate's score is the sum of its cues' values times their features' weights."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from kee.problems import PronounProblem, Solver
from kee.solvers.agreement import AGREEMENT_FEATURES, agreement
from kee.solvers.salience.pronouns import FAMILY, THEY
from kee.solvers.salience.solver import Salience

# Below this, a low share mostly means a clash, which has cues of its own.
_LEAST_SALIENCE = 0.05
_SHORT, _LONG = 20, 70


class Cue(NamedTuple):
    feature: str
    choice: int
    value: float
    source: str
    text: str


CueSource = Callable[[Sequence[PronounProblem]], list[list[Cue]]]


def lengthiness(problem: PronounProblem) -> float:
    """From 0 for a sentence to 1 for a paragraph."""
    return min(max((len(problem.text.split()) - _SHORT) / (_LONG - _SHORT), 0), 1)


def by_length(problem: PronounProblem, cue: Cue) -> list[Cue]:
    """Shares a cue between two features: meaning settles a lone sentence, and salience much of a passage."""
    long = lengthiness(problem)
    shares = {"short": 1 - long, "long": long}
    return [cue._replace(feature=f"{cue.feature}, {name}", value=cue.value * s) for name, s in shares.items()]


def solver_cues(
    name: str, solver: Solver[PronounProblem], problems: Sequence[PronounProblem]
) -> list[list[Cue]]:
    """Shares are bounded, so one weight suits any model's vectors."""
    return [
        [
            Cue(name, i, share, name, "the words around it suit the pronoun's")
            for i, share in enumerate(p.scores)
        ]
        if p.choice is not None and not p.flags
        else []
        for p in solver.solve(problems)
    ]


def salience_cues(problems: Sequence[PronounProblem]) -> list[list[Cue]]:
    cues = []
    for problem in problems:
        shares = problem.priors or [max(s, _LEAST_SALIENCE) for s in Salience().solve([problem])[0].scores]
        plain = [
            Cue("salience", i, math.log(share), "salience", "its place and form in the text")
            for i, share in enumerate(shares)
        ]
        cues.append([part for cue in plain for part in by_length(problem, cue)])
    return cues


def agreement_cues(problems: Sequence[PronounProblem]) -> list[list[Cue]]:
    """Priors hold agreement already."""
    return [[] if problem.priors else _clashes(problem) for problem in problems]


def _clashes(problem: PronounProblem) -> list[Cue]:
    # Up to a half says only that the lexicon is unsure, as it is of most names.
    table = np.maximum(2 * agreement(problem) - 1, 0)
    # A shop or a country is often "they", while no plural is "it".
    milder = {"number clashes": "they for one thing"} if FAMILY.get(problem.pronoun.lower()) == THEY else {}
    return [
        Cue(milder.get(name, name), int(choice), -float(table[choice, column]), "agreement", name)
        for column, name in enumerate(AGREEMENT_FEATURES)
        if name.endswith(("clashes", "one man or woman"))
        for choice in np.flatnonzero(table[:, column])
    ]
