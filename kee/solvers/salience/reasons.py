"""Why the ranker put a candidate first, in words that can be checked against the text."""

import numpy as np

from kee.problems import Evidence
from kee.solvers.agreement import AGREEMENT_FEATURES
from kee.solvers.salience.features import COLUMNS
from kee.solvers.salience.network import Network
from kee.solvers.salience.phrases import Role
from kee.solvers.salience.ranking import Ranking
from kee.vectors import Floats

_GROUPS = [group for group in COLUMNS if group != "pronoun"]
_LEAST_WEIGHT = 0.2
_MOST_REASONS = 3
_ROLES = {
    Role.SUBJECT: "is a subject",
    Role.OBJECT: "is an object",
    Role.OBLIQUE: "follows a preposition",
    Role.POSSESSOR: "is a possessor",
}


def reasons(ranking: Ranking, network: Network, best: int, rival: int | None, choice: int) -> list[Evidence]:
    """Each weight is what candidate `best` would lose, in logits, with its rival's features of one group.

    With no rival, the features are taken away.
    """
    own = ranking.rows[1 + best]
    other = ranking.rows[0 if rival is None else 1 + rival]
    rows = np.tile(own, (1 + len(_GROUPS), 1))
    for row, group in zip(rows[1:], _GROUPS, strict=True):
        row[COLUMNS[group]] = other[COLUMNS[group]]
    scores = network.scores(rows)
    weights = sorted(zip((scores[0] - scores[1:]).tolist(), _GROUPS, strict=True), reverse=True)
    return [
        Evidence(
            "agreement" if group == "agreement" else "salience",
            _worded(group, ranking, best, own, other),
            choice,
            weight,
        )
        for weight, group in weights[:_MOST_REASONS]
        if weight >= _LEAST_WEIGHT
    ]


def _worded(group: str, ranking: Ranking, best: int, own: Floats, other: Floats) -> str:
    candidate = ranking.candidates[best]
    if group == "agreement":
        gains = (own - other)[COLUMNS[group]][: len(AGREEMENT_FEATURES)]
        aspects = {
            name.removesuffix(" agrees").removesuffix(" clashes")
            for name, gain in zip(AGREEMENT_FEATURES, gains, strict=True)
            if (gain > 0.2 and name.endswith("agrees")) or (gain < -0.2 and name.endswith("clashes"))
        }
        return "agrees" + (f" in {' and '.join(sorted(aspects))}" if aspects else " better")
    if group == "recency":
        apart = ranking.pronoun.head.sentence - candidate.head.sentence
        return ("stands in the same sentence", "stands in the sentence before", "was spoken of lately")[
            min(apart, 2)
        ]
    return {
        "form": "is the kind of phrase that pronouns refer to",
        "role": _ROLES.get(candidate.role, "has a prominent place in its sentence"),
        "binding": "fits the grammar of the clauses around the pronoun",
        "pronouns": "fits what earlier pronouns referred to",
        "topic": "is often mentioned",
    }[group]
