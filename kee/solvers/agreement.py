"""How a candidate agrees with a pronoun in number, kind and gender. The genders are treated alike."""

from functools import lru_cache

import numpy as np

from kee.problems import PronounProblem
from kee.solvers.salience.document import Document
from kee.solvers.salience.locating import locate_candidates
from kee.solvers.salience.pronouns import FAMILY, HE, IT, THEY
from kee.solvers.salience.traits import Traits
from kee.vectors import Floats

AGREEMENT_FEATURES = (
    "number agrees",
    "number clashes",
    "gender agrees",
    "gender clashes",
    "given name agrees",
    "given name clashes",
    "kind agrees",
    "kind clashes",
    "he or she for an animal",
    "they for a group",
    "they for one person",
    "they for one man or woman",
)


def agreement(problem: PronounProblem) -> Floats:
    """(candidates, AGREEMENT_FEATURES), each from 0 to 1. All 0 for a blank, or for "I" or "you"."""
    family = FAMILY.get(problem.pronoun.lower())
    if family is None:
        return np.zeros((len(problem.candidates), len(AGREEMENT_FEATURES)), np.float32)
    located = locate_candidates(Document(problem.text), problem)
    return np.array([agreement_features(family, candidate.traits) for candidate in located], np.float32)


@lru_cache(maxsize=1 << 14)
def agreement_features(family: int, traits: Traits) -> tuple[float, ...]:
    single, thing = 1 - traits.plural, max(0.0, 1 - traits.person - traits.animal)
    if family == THEY:
        clash = single * max(0.0, 1 - traits.person - traits.group)
        gendered = max(abs(traits.gender), abs(traits.name_gender))
        person = single * traits.person
        they = (single * traits.group, person * (1 - gendered), person * gendered)
        return (traits.plural, clash, *(0.0,) * 7, *they)
    if family == IT:
        return (single, traits.plural, *(0.0,) * 4, 1 - traits.person, traits.person, *(0.0,) * 4)
    sign = 1 if family == HE else -1
    genders = (
        max(0.0, way * sign * value) for value in (traits.gender, traits.name_gender) for way in (1, -1)
    )
    return (single, traits.plural, *genders, traits.person, thing, traits.animal, *(0.0,) * 3)


@lru_cache(maxsize=1 << 14)
def could_agree(family: int, traits: Traits) -> bool:
    """Whether nothing speaks clearly against it. Singular "they" is too rare to count here."""
    if family == THEY:
        return traits.plural > 0 or traits.group >= 0.2
    if family == IT:
        return traits.plural < 1 and traits.person < 0.8
    lean = (traits.gender or traits.name_gender) * (1 if family == HE else -1)
    return traits.plural < 1 and traits.person + traits.animal >= 0.3 and lean > -0.6
