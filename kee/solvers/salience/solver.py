"""`salience`: agreement, recency and grammar. It knows nothing of meaning, and needs no model or download."""

from collections.abc import Sequence

from kee.problems import Prediction, PronounProblem
from kee.solvers.agreement import could_agree
from kee.solvers.salience.document import Document
from kee.solvers.salience.locating import Located, locate_candidates
from kee.solvers.salience.network import shipped_network
from kee.solvers.salience.pronouns import FAMILY
from kee.solvers.salience.ranking import Ranking, rank_pronouns
from kee.solvers.salience.reasons import reasons

# What a caller's candidate gets where the ranker gives it less, or did not find it.
_FLOORS = {True: 0.02, False: 0.001}


class Salience:
    def solve(self, problems: Sequence[PronounProblem]) -> list[Prediction]:
        return list(map(_predict, problems))


def _predict(problem: PronounProblem) -> Prediction:
    document = Document(problem.text)
    pronoun = next((one for one in document.pronouns + document.dummies if one.start == problem.offset), None)
    if pronoun is None:
        even = [1.0] * len(problem.candidates)
        return Prediction.from_scores(even, flags=["not a third-person pronoun"])
    network, located = shipped_network(), locate_candidates(document, problem)
    ranking = next(one for one in rank_pronouns(document, network, [pronoun]) if one.pronoun is pronoun)
    places = [_place(ranking, candidate) for candidate in located]
    scores = [
        _FLOORS[could_agree(FAMILY[pronoun.head.word], candidate.traits)]
        + (0 if place is None else ranking.probabilities[place])
        for candidate, place in zip(located, places, strict=True)
    ]
    best, second = sorted(range(len(scores)), key=scores.__getitem__, reverse=True)[:2]
    place = places[best]
    evidence = [] if place is None else reasons(ranking, network, place, places[second], best)
    absent = (name for name, candidate in zip(problem.candidates, located, strict=True) if not candidate.span)
    return Prediction.from_scores(scores, evidence, [f"not in the text: {name}" for name in absent])


def _place(ranking: Ranking, candidate: Located) -> int | None:
    entities = [phrase.entity for phrase in ranking.candidates]
    return (
        entities.index(candidate.phrase.entity)
        if candidate.phrase and candidate.phrase.entity in entities
        else None
    )
