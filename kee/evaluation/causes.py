"""Why an item went wrong, judged from the facts that join its deciding words to each choice."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from kee.constraint_pool import in_constraints
from kee.evaluation.accuracy import Item
from kee.evaluation.cues import Cues
from kee.evaluation.similarity import ScoredPair
from kee.facts import is_negative
from kee.graph.paths import PathFinder
from kee.graph.results import GraphPath
from kee.vectors import Floats, Vectors, unit_rows

CAUSES = UNKNOWN_WORD, NO_KNOWLEDGE, NOT_OBEYED, OUTVOTED, MISLEADING_EDGE = (
    "unknown word",
    "no knowledge",
    "not obeyed",
    "outvoted",
    "misleading edge",
)
_TYPICAL_WORDS = 5000


class Diagnosis(NamedTuple):
    cause: str
    reason: str


@dataclass(frozen=True)
class Link:
    """A path from a deciding word to a word of a choice."""

    cue: str
    word: str
    choice: int
    direct: bool
    """One fact, such as constraints are made of. Only these bear on the cause."""
    path: GraphPath
    cosine: float | None

    @property
    def opposes(self) -> bool:
        return any(is_negative(step.relation) for step in self.path.steps)


class _Vote(NamedTuple):
    link: Link
    helps: bool
    obeyed: bool | None
    """None where the model lacks one of the words."""
    unseen: bool
    """The model is known to have been trained without it."""


class Analyst:
    """`vectors` are the solver's, if it has any. `finder` is None where the graph is empty."""

    def __init__(self, vectors: Vectors | None, finder: PathFinder | None, kbs: Collection[str]) -> None:
        self._vectors, self._finder, self._kbs = vectors, finder, kbs

    def prepare(self, words: Iterable[str]) -> None:
        if self._finder:
            self._finder.prepare(words)

    def unknown(self, words: Sequence[str]) -> list[str]:
        return [word for word in words if self._vectors and self._vectors.find(word) is None]

    def cosine(self, first: str, second: str) -> float | None:
        if not self._vectors or self.unknown([first, second]):
            return None
        return self._vectors.cosine(first, second)

    def links(self, cues: Cues, choice: int, *, at_least: int = 0) -> list[Link]:
        """Each direct link of the choice, and the best of two hops until there are `at_least`."""
        if not self._finder:
            return []
        pairs = product(cues.context, cues.choices[choice])
        most = 2 if at_least else 1
        reached = sorted((found, *pair) for pair in pairs if (found := self._finder.distance(*pair, most)))
        return [
            Link(cue, word, choice, hops == 1, path, self.cosine(cue, word))
            for place, ((hops, _), cue, word) in enumerate(reached)
            if hops == 1 or place < at_least
            for path in self._finder.paths(cue, word, top=1, hops=hops).paths
        ]

    def pair_links(self, pair: ScoredPair, hops: int) -> list[Link]:
        if not self._finder:
            return []
        words = pair.first, pair.second
        direct = self._finder.paths(*words, hops=1).paths
        longer = self._finder.paths(*words, top=3, hops=hops).paths if hops > 1 else []
        paths = [*direct, *(path for path in longer if path not in direct)]
        return [Link(*words, 0, path in direct, path, pair.cosine) for path in paths if path.steps]

    def diagnose(self, item: Item, cues: Cues) -> Diagnosis:
        """Of an error. Where the solver cites facts, its own account of them comes first."""
        others = [choice for choice in range(len(item.scores)) if choice != item.answer]
        rival = max(others, key=item.scores.__getitem__) if item.prediction is None else item.prediction
        if cited := self._from_citations(item, rival):
            return cited
        wanted = [] if item.answer is None else cues.choices[item.answer]
        unknown = self.unknown([word for word in (*cues.context, *wanted) if word not in cues.names])
        deciding = ", ".join(cues.context) or "none found"
        missing = f"No fact about the deciding words ({deciding}) speaks for the right answer."
        return _verdict(list(self._votes(cues, item.answer, rival)), unknown, missing)

    def diagnose_pair(self, pair: ScoredPair) -> Diagnosis:
        """A fact is obeyed if it puts the pair in the half of the list that it calls for."""
        if pair.cosine_rank is None or pair.score_rank is None:
            return _verdict([], self.unknown([pair.first, pair.second]), "")
        too_far, near = pair.cosine_rank < pair.score_rank, pair.cosine_rank > 0.5
        votes = [
            _Vote(one, one.opposes != too_far, one.opposes != near, self._unseen(one))
            for one in self.pair_links(pair, 1)
        ]
        return _verdict(votes, [], f"No fact draws the two words {'together' if too_far else 'apart'}.")

    def _from_citations(self, item: Item, rival: int) -> Diagnosis | None:
        signs = {item.answer: 1, rival: -1}
        pushes = sorted(
            (signs.get(one.choice, 0) * one.weight, one.text)
            for one in item.evidence
            if one.source in self._kbs
        )
        total = sum(push for push, _ in pushes)
        if total < 0:
            return Diagnosis(MISLEADING_EDGE, f"The solver was led away from the answer by {pushes[0][1]}.")
        if total > 0:
            return Diagnosis(OUTVOTED, f"The solver used {pushes[-1][1]}, but other evidence weighed more.")
        return None

    def _votes(self, cues: Cues, answer: int | None, rival: int) -> Iterator[_Vote]:
        """A fact is obeyed if its cue is nearer its word than the other choice; an opposite, if not."""
        for choice, other in ((answer, rival), (rival, answer)):
            for link in [] if choice is None else self.links(cues, choice):
                obeyed = None if self._vectors else True
                if link.cosine is not None:
                    nearer = link.cosine > self._nearest(
                        link.cue, [] if other is None else cues.choices[other]
                    )
                    obeyed = nearer != link.opposes
                yield _Vote(link, (choice == answer) != link.opposes, obeyed, self._unseen(link))

    def _unseen(self, link: Link) -> bool:
        """Imported vectors do not say what they were made of."""
        vectors = self._vectors
        if not vectors or not ("training" in vectors.record or "constrained_pairs" in vectors.extras):
            return False
        first, second = vectors.find(link.path.nodes[0]), vectors.find(link.path.nodes[-1])
        return (
            first is None
            or second is None
            or not in_constraints(vectors, np.array([first]), np.array([second]))[0]
        )

    def _nearest(self, cue: str, words: Sequence[str]) -> float:
        """With no known word, as for a name, a typical word stands in."""
        assert self._vectors
        typical = float(unit_rows(self._vectors.matrix[self._vectors.row(cue)]) @ self._typical)
        return max(
            (found for word in words if (found := self.cosine(cue, word)) is not None), default=typical
        )

    @cached_property
    def _typical(self) -> Floats:
        assert self._vectors
        mean: Floats = unit_rows(self._vectors.matrix[:_TYPICAL_WORDS]).mean(axis=0)
        return mean


def _verdict(votes: list[_Vote], unknown: list[str], missing: str) -> Diagnosis:
    """The strongest fact decides. One that points the wrong way counts only if it can have had an effect."""
    counted = [v for v in votes if (v.obeyed is not None if v.helps else v.obeyed and not v.unseen)]
    if counted:
        link, helps, obeyed, unseen = min(counted, key=lambda vote: (vote.link.path.cost, not vote.helps))
        if not helps:
            return Diagnosis(MISLEADING_EDGE, f"The strongest fact points the wrong way: {link.path}.")
        if obeyed:
            return Diagnosis(OUTVOTED, f"A fact points the right way, but other evidence won: {link.path}.")
        why = "the model was not trained on it" if unseen else "the vectors do not follow it"
        reason = f"A fact points the right way, but {why} (cosine {link.cosine:.2f}): {link.path}."
        return Diagnosis(NOT_OBEYED, reason)
    if unknown:
        return Diagnosis(UNKNOWN_WORD, f"The model has no vector for {', '.join(unknown)}.")
    return Diagnosis(NO_KNOWLEDGE, missing)
