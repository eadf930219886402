"""The language model's part in `hybrid`. It is by far the dearest, so it reads only what is in doubt."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from kee.problems import Evidence, PronounProblem
from kee.solvers.hybrid.cues import Cue, by_length, lengthiness
from kee.solvers.lm.slots import Reach, shortened
from kee.solvers.mentions import DETERMINERS

if TYPE_CHECKING:
    from kee.solvers.lm.solver import LanguageModelSolver

LoadSolver = Callable[[], "LanguageModelSolver"]
"""Called only once a pronoun is in doubt, so that a plain text needs no download."""
LANGUAGE_MODEL = "language model"
_WORTH_READING = (0.02, 0.1)
"""A found candidate's prior over the best one's, in a sentence and in a paragraph."""
_RUNNING_TEXT = Reach(before=45, after=20, around_a_candidate=6)
_MOST_READ = 4
# A longer phrase might pass the model's limit, and must not stop a whole book.
_LONGEST_BYTES = 120
# Its scores have long tails, and one wild score should not outvote everything else.
_SOFT_LIMIT = 3.0


class Opinion(NamedTuple):
    cues: list[Cue]
    words: list[Evidence]
    flags: tuple[str, ...]


def lm_opinions(solver: LoadSolver, problems: Sequence[PronounProblem]) -> list[Opinion]:
    contested = {index: choices for index, one in enumerate(problems) if len(choices := _contested(one)) > 1}
    narrowed = [_narrowed(problems[index], choices) for index, choices in contested.items()]
    readings = solver().read(narrowed) if narrowed else []
    opinions = [Opinion([], [], ())] * len(problems)
    for (index, choices), (scores, words, flags) in zip(contested.items(), readings, strict=True):
        problem = problems[index]
        values = _SOFT_LIMIT * np.arcsinh((scores - scores.max()) / _SOFT_LIMIT)
        # Centred, so that the candidates read gain nothing on the others, or on "none", as a whole.
        shares = np.array([problem.priors[i] if problem.priors else 1 for i in choices])
        values -= np.log(np.average(np.exp(values), weights=shares))
        cues = [
            Cue("lm", choice, value, LANGUAGE_MODEL, "how it reads in the pronoun's place")
            for choice, value in zip(choices, values.tolist(), strict=True)
        ]
        cited = [replace(word, choice=choices[word.choice]) for word in words]
        opinions[index] = Opinion([part for cue in cues for part in by_length(problem, cue)], cited, flags)
    return opinions


def _contested(problem: PronounProblem) -> list[int]:
    if not problem.priors:
        return list(range(len(problem.candidates)))
    likeliest = sorted(range(len(problem.priors)), key=problem.priors.__getitem__, reverse=True)[:_MOST_READ]
    least = max(problem.priors) * np.interp(lengthiness(problem), (0, 1), _WORTH_READING)
    return [
        i
        for i in likeliest
        if problem.priors[i] >= least and len(problem.candidates[i].encode()) <= _LONGEST_BYTES
    ]


def _narrowed(problem: PronounProblem, choices: list[int]) -> PronounProblem:
    """A phrase found in the text is named again as people do it: "a tall old man" as "the man"."""
    if not problem.priors:
        return problem
    names = [problem.candidates[choice] for choice in choices]
    near = shortened(replace(problem, candidates=tuple(names), spans=(), priors=()), _RUNNING_TEXT)
    short = list(map(_short_name, names))
    heads = [name.split()[-1].lower() for name in short]
    told_apart = (
        brief if heads.count(head) == 1 else name
        for name, brief, head in zip(names, short, heads, strict=True)
    )
    return replace(near, candidates=tuple(told_apart))


def _short_name(name: str) -> str:
    first, *rest = name.split()
    if first.lower() in DETERMINERS and rest and rest[-1].islower() and "and" not in rest:
        return f"{first} {rest[-1]}"
    return name
